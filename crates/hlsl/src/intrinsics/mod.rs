//! HLSL's built-in functions and constants, as static tables with one file for each topic.
//!
//! A function of numbers is a list of generic [`rows!`]. Any other is one of a file's
//! [`customs!`], and checks its calls itself. No intrinsic depends on the shader model: DXC leaves
//! that to its DXIL validator, so shaders for Vulkan often name too low a one.

mod atomic;
mod barrier;
mod bits;
mod common;
mod constants;
mod linear;
mod packing;
mod pixel;
mod query;
mod ray;
mod site;
mod tooling;
mod transcendental;
mod unsupported;
mod workgroup;

use smallvec::SmallVec;
use wavec_sema::builtin::{Builtin, Entry, Pattern, Row};
use wavec_sema::check::call_row;
use wavec_sema::tree::{ExprId, Mode};
use wavec_sema::{Component, Numeric, Ty};
use wavec_source::{Code, Span, Stage, Symbol};

use crate::Settings;
use crate::checker::Checker;
use crate::template::TemplateArgument;
pub(crate) use constants::constant;
pub(crate) use query::{call_query_method, initialized_query, is_ray_query, query_flags};
pub(crate) use ray::{is_type_name, named_type};
use site::Site;

/// The built-in structs that the shader has used.
#[derive(Default)]
pub(crate) struct State {
    structs: Vec<(&'static str, Ty)>,
}

/// Where a row is available.
#[derive(Clone, Copy)]
enum Gate {
    Always,
    /// A call is only refused if an entry point of another stage reaches it.
    In(&'static [Stage]),
    With16BitTypes,
    /// For rows that give way to later ones where the options say so.
    If(fn(&Settings) -> bool),
}

/// Checks a call. `None` after reporting a mistake.
type Custom = fn(&mut Site<'_, '_>) -> Option<ExprId>;

struct Table<T: 'static> {
    all: &'static [T],
    find: fn(&str) -> Option<&'static T>,
}

/// Declares a file's [`Table`] of rows.
macro_rules! rows {
    ($($functions:tt)*) => {
        wavec_sema::builtins!(fn find_rows, ALL_ROWS: super::Gate; $($functions)*);
        pub(super) static ROWS: super::Table<wavec_sema::builtin::Builtin<super::Gate>> =
            super::Table { all: ALL_ROWS, find: find_rows };
    };
}

/// Declares a file's [`Table`] of functions that rows can't describe.
macro_rules! customs {
    ($($functions:tt)*) => {
        wavec_sema::entries!(fn find_custom, ALL_CUSTOMS: super::Custom; $($functions)*);
        pub(super) static CUSTOMS: super::Table<wavec_sema::builtin::Entry<super::Custom>> =
            super::Table { all: ALL_CUSTOMS, find: find_custom };
    };
}

use {customs, rows};

static ROWS: [&Table<Builtin<Gate>>; 10] = [
    &common::ROWS,
    &linear::ROWS,
    &transcendental::ROWS,
    &bits::ROWS,
    &packing::ROWS,
    &barrier::ROWS,
    &pixel::ROWS,
    &tooling::ROWS,
    &ray::ROWS,
    &workgroup::ROWS,
];

static CUSTOMS: [&Table<Entry<Custom>>; 9] = [
    &linear::CUSTOMS,
    &bits::CUSTOMS,
    &common::CUSTOMS,
    &atomic::CUSTOMS,
    &tooling::CUSTOMS,
    &ray::CUSTOMS,
    &barrier::CUSTOMS,
    &workgroup::CUSTOMS,
    &unsupported::CUSTOMS,
];

fn find<T>(tables: &[&Table<T>], name: &str) -> Option<&'static T> {
    tables.iter().find_map(|table| (table.find)(name))
}

/// The name and a line of documentation of each intrinsic function, apart from the wave ones.
pub fn intrinsic_functions() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = ROWS.iter().flat_map(|table| table.all).map(|it| (it.name, it.doc));
    rows.chain(CUSTOMS.iter().flat_map(|table| table.all).map(|it| (it.name, it.doc)))
}

pub(crate) fn exists(name: &str) -> bool {
    find(&ROWS, name).is_some() || find(&CUSTOMS, name).is_some()
}

/// `None` if no intrinsic has the name, which may be qualified, as in `vk::ReadClock`.
pub(crate) fn call(
    checker: &mut Checker<'_>,
    name: Symbol,
    explicit: Option<&[TemplateArgument]>,
    arguments: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let call = match find(&ROWS, name.as_str()) {
        Some(builtin) => {
            Site::new(checker, builtin.name, arguments, span).check(|site| call_rows(site, builtin))
        }
        None => {
            let entry = find(&CUSTOMS, name.as_str())?;
            Site::new(checker, entry.name, arguments, span).check(entry.form)
        }
    };
    if explicit.is_some() {
        checker.sema.report(Code::InvalidTemplate, span, format!("`{name}` is not a template"));
    }
    Some(call)
}

fn call_rows(site: &mut Site<'_, '_>, builtin: &'static Builtin<Gate>) -> Option<ExprId> {
    let Site { name, arguments, span, .. } = *site;
    let mut arguments = SmallVec::<[ExprId; 4]>::from_slice(arguments);
    let is_literal =
        |&it: &ExprId| site.checker.sema.ty(it).component().is_some_and(Component::is_literal);
    let has_only_literals = arguments.iter().all(is_literal);
    if has_only_literals {
        arguments.iter_mut().for_each(|it| *it = site.checker.concrete_unless_constant(*it));
    }
    let settings = &site.checker.options.settings;
    let rows = builtin.rows.iter().filter(|row| match row.gate {
        Gate::If(holds) => holds(settings),
        _ => true,
    });
    let instance = site.checker.choose_builtin(name, rows, &arguments, span)?;
    if has_only_literals && let Some(literal) = fold_literals(site, instance, &arguments) {
        return Some(literal);
    }
    let call = call_row(site.checker, name, instance, &arguments, span);
    match instance.0.gate {
        Gate::In(stages) => Some(site.only_in(stages, call)),
        Gate::With16BitTypes => site.require_16_bit_types().map(|()| call),
        Gate::Always | Gate::If(_) => Some(call),
    }
}

/// `sqrt(2.0)` is a literal itself: it has 64 bits until its use gives it a type.
fn fold_literals(
    site: &mut Site<'_, '_>,
    (row, variable): (&Row<Gate>, Numeric),
    arguments: &[ExprId],
) -> Option<ExprId> {
    let is_generic = |pattern: &Pattern| {
        pattern.component.is_none() && !pattern.is_void && pattern.mode == Mode::In
    };
    let is_plain = matches!(row.gate, Gate::Always | Gate::If(_))
        && is_generic(&row.result)
        && row.parameters.iter().all(is_generic);
    if !is_plain || variable.component != Component::F32 {
        return None;
    }
    let variable = Numeric { component: Component::LiteralFloat, ..variable };
    let call = call_row(site.checker, site.name, (row, variable), arguments, site.span);
    let sema = &mut site.checker.sema;
    let constant = sema.evaluate(call)?;
    Some(sema.constant(constant, sema.ty(call), site.span))
}
