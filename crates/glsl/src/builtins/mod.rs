//! The built-in functions, as static tables with one file for each topic.
//!
//! A function of numbers is a list of generic rows ([`wavec_sema::builtins!`]). Any other is an
//! entry of a [`family!`], whose form says how its parameters follow from its arguments.

mod atomic;
mod barrier;
mod common;
mod cooperative;
mod fragment;
mod geometric;
mod image;
mod integer;
mod matrix;
mod packing;
mod placement;
mod ray;
mod relational;
mod site;
mod stage;
mod tooling;
mod transcendental;

use wavec_sema::builtin::{Builtin, Row};
use wavec_sema::check::{Choice, call_row, choose_row};
use wavec_sema::tree::{ExprId, Precision};
use wavec_sema::{Component, Numeric};
use wavec_source::{Span, Symbol};

use crate::Checker;
use crate::gate::Gate;
pub(crate) use placement::check_placement;
use site::Site;

/// A function that rows can't describe.
type Entry = wavec_sema::builtin::Entry<(Gate, &'static dyn Form)>;

trait Form: Sync {
    /// Checks a call. `None` after reporting a mistake.
    fn check(&self, site: &mut Site<'_, '_>) -> Option<ExprId>;
}

/// The form of a function that is like no other.
struct Custom(fn(&mut Site<'_, '_>) -> Option<ExprId>);

impl Form for Custom {
    fn check(&self, site: &mut Site<'_, '_>) -> Option<ExprId> {
        self.0(site)
    }
}

/// Declares a file's [`Table`] of entries.
macro_rules! family {
    ($table:ident; $($name:literal $doc:literal if $gate:expr => $form:expr;)*) => {
        pub(super) static $table: super::Table<super::Entry> = {
            wavec_sema::entries! {
                fn find_entry, ENTRY_LIST: (Gate, &'static dyn super::Form);
                $($name $doc => ($gate, &$form);)*
            }
            super::Table { all: ENTRY_LIST, find: find_entry }
        };
    };
}

/// Declares a file's [`Table`] of rows.
macro_rules! rows {
    ($($functions:tt)*) => {
        wavec_sema::builtins!(fn find, ALL: Gate; $($functions)*);
        pub(super) static ROWS: super::Table<wavec_sema::builtin::Builtin<Gate>> =
            super::Table { all: ALL, find };
    };
}

use {family, rows};

struct Table<T: 'static> {
    all: &'static [T],
    find: fn(&str) -> Option<&'static T>,
}

static ROWS: [&Table<Builtin<Gate>>; 10] = [
    &common::ROWS,
    &geometric::ROWS,
    &transcendental::ROWS,
    &packing::ROWS,
    &integer::ROWS,
    &relational::ROWS,
    &matrix::ROWS,
    &barrier::ROWS,
    &stage::ROWS,
    &tooling::ROWS,
];

static FAMILIES: [&Table<Entry>; 10] = [
    &image::ENTRIES,
    &atomic::ENTRIES,
    &matrix::ENTRIES,
    &fragment::ENTRIES,
    &integer::ENTRIES,
    &barrier::ENTRIES,
    &stage::ENTRIES,
    &ray::ENTRIES,
    &cooperative::ENTRIES,
    &tooling::ENTRIES,
];

fn find<T>(tables: &[&Table<T>], name: Symbol) -> Option<&'static T> {
    tables.iter().find_map(|table| (table.find)(name.as_str()))
}

/// The name and a line of documentation of each built-in function, apart from the subgroup ones.
pub fn builtin_functions() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = ROWS.iter().flat_map(|table| table.all).map(|it| (it.name, it.doc));
    rows.chain(FAMILIES.iter().flat_map(|table| table.all).map(|it| (it.name, it.doc)))
}

/// Whether the shader's version and extensions provide a built-in function of this name.
pub(crate) fn exists(checker: &Checker<'_>, name: Symbol) -> bool {
    match find(&ROWS, name) {
        Some(builtin) => builtin.rows.iter().any(|row| checker.is_open(row.gate)),
        None => find(&FAMILIES, name)
            .is_some_and(|&Entry { form: (gate, _), .. }| checker.is_open(gate)),
    }
}

/// Checks a call. `None` if no built-in function has the name.
pub(crate) fn call(
    checker: &mut Checker<'_>,
    name: Symbol,
    arguments: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let checked = match find(&ROWS, name) {
        Some(builtin) => call_rows(checker, builtin, arguments, span),
        None => {
            let &Entry { name, form: (gate, form), .. } = find(&FAMILIES, name)?;
            let is_callable =
                checker.require(gate, name, span) && !checker.sema.any_error(arguments);
            let mut site = Site { checker, name, arguments, span };
            is_callable.then(|| form.check(&mut site)).flatten()
        }
    };
    Some(checked.unwrap_or_else(|| checker.sema.poison(span)))
}

fn call_rows(
    checker: &mut Checker<'_>,
    builtin: &'static Builtin<Gate>,
    arguments: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let (name, types) = (builtin.name, checker.sema.types_of(arguments));
    let has_type = |_: &Row<Gate>, it: Numeric| checker.computes_with(it.component);
    let is_open = |row: &Row<Gate>, it| checker.is_open(row.gate) && has_type(row, it);
    let choice = choose_row(checker, builtin.rows, &types, is_open);
    if let Choice::None = choice {
        let gate = match choose_row(checker, builtin.rows, &types, has_type) {
            Choice::Best((row, _)) => row.gate,
            _ => builtin.rows[0].gate,
        };
        checker.require(gate, name, span).then_some(())?;
    }
    let instance = checker.sema.chosen(choice, name, &types, span)?;
    let skips_nans = checker.options.settings.nan_clamp && instance.1.component.scalar().is_float();
    let call = match skips_nans.then(|| common::skipping_nans(name)).flatten() {
        Some(lowering) => {
            call_row(checker, name, (&Row { lowering, ..*instance.0 }, instance.1), arguments, span)
        }
        None => call_row(checker, name, instance, arguments, span),
    };
    // Only ES gives some results less than full precision.
    if matches!(instance.0.result.precision, Precision::Low | Precision::Medium) && !checker.is_es()
    {
        checker.sema.tree.exprs[call].precision = Precision::High;
    }
    Some(call)
}

impl Checker<'_> {
    /// Whether built-in functions have instances for this type here. HLSL's own never have.
    fn computes_with(&self, component: Component) -> bool {
        Component::from(component.scalar()) == component
            && self.is_open(Gate::arithmetic(component))
    }
}
