//! Numbers the bindings as DXC does: first what attributes and registers ask for, and then each
//! of the rest takes the lowest free number of its set, whether or not it is used.

use rustc_hash::FxHashMap;
use wavec_source::{Code, Span};

use super::kinds::Family;
use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::{Binding, RegisterClass};

/// What a declaration says of its place.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) span: Span,
    pub(super) set: u32,
    pub(super) binding: Option<u32>,
    pub(super) counter_binding: Option<u32>,
    /// Where the search for a free binding starts.
    lowest: u32,
    /// Whether other resources keep off its binding.
    is_exclusive: bool,
}

const LETTERS: [(char, RegisterClass); 4] = [
    ('b', RegisterClass::B),
    ('s', RegisterClass::S),
    ('t', RegisterClass::T),
    ('u', RegisterClass::U),
];

impl Request {
    /// Takes whatever is free in `set`.
    pub(super) fn anywhere(set: u32, span: Span) -> Request {
        Request { span, set, binding: None, counter_binding: None, lowest: 0, is_exclusive: true }
    }

    pub(super) fn at(place: Binding, span: Span) -> Request {
        Request { binding: Some(place.binding), ..Request::anywhere(place.set, span) }
    }

    /// `class` is the one that the type has. A struct of resources has none.
    pub(super) fn of(
        checker: &mut Checker<'_>,
        declaration: &Declaration,
        class: Option<RegisterClass>,
    ) -> Request {
        let settings = &checker.options.settings;
        let (span, registers) = (declaration.span, &declaration.registers);
        // A struct may have a register of each class, and the first decides.
        let space = registers.first().and_then(|it| it.space).unwrap_or(settings.default_space);
        let register = register_slot(checker, declaration, class);
        // DXC gives a `TextureBuffer` no automatic shift.
        let buffer = checker.resource(checker.sema.tree.types.innermost(declaration.ty));
        let is_shifted = buffer.is_none_or(|it| it.kind.name != "TextureBuffer");
        let is_buffer = buffer.is_some_and(|it| {
            matches!(
                it.kind.family,
                Family::Structured | Family::Append | Family::Consume | Family::Bytes
            )
        });
        let mut request = Request::anywhere(space, span).shifted(
            checker,
            class.filter(|_| is_shifted),
            is_buffer,
        );
        if !settings.register_bindings.is_empty() {
            let mut listed = settings.register_bindings.iter();
            let listed =
                listed.rfind(|it| Some((it.class, it.number)) == register && it.space == space);
            match listed {
                Some(listed) => request = Request::at(listed.to, span),
                None if !takes_binding(declaration) => {}
                None => {
                    let message = "this needs a `register` that the options bind";
                    checker.sema.report(Code::InvalidBinding, span, message);
                }
            }
        } else if declaration.attribute("vk::binding").is_some() {
            let [binding, set] =
                [0, 1].map(|it| checker.attribute_number(declaration, "vk::binding", it));
            request.set = set.unwrap_or(settings.default_space);
            let class = class.filter(|_| settings.shift_explicit_bindings);
            let shift = class.map_or(0, |class| settings.shift(class, request.set, is_buffer));
            request.binding = binding.map(|binding| binding.saturating_add_signed(shift));
        } else if let Some((class, number)) = register {
            let is_combined = declaration.attribute("vk::combinedimagesampler").is_some();
            let class = if is_combined { RegisterClass::T } else { class };
            let shift = settings.shift(class, space, is_buffer);
            request.binding = number.checked_add_signed(shift);
            if request.binding.is_none() {
                let message = format!("a shift of {shift} takes this register out of range");
                checker.sema.report(Code::InvalidBinding, span, message);
            }
        }
        request.counter_binding = checker.attribute_number(declaration, "vk::counter_binding", 0);
        request
    }

    pub(super) fn for_globals(checker: &mut Checker<'_>, span: Span) -> Request {
        let settings = &checker.options.settings;
        if let Some(place) = settings.globals_binding {
            // DXC shifts this binding and doesn't reserve it, which decides the other numbers.
            let request = Request::at(place, span).shifted(checker, Some(RegisterClass::B), false);
            let binding = Some(place.binding.saturating_add(request.lowest));
            return Request { binding, is_exclusive: false, ..request };
        }
        if !settings.register_bindings.is_empty() {
            let message = "once registers are bound by option, `$Globals` needs its own binding";
            checker
                .sema
                .report(Code::InvalidBinding, span, message)
                .help("pass `-fvk-bind-globals`");
        }
        Request::anywhere(settings.default_space, span).shifted(
            checker,
            Some(RegisterClass::B),
            false,
        )
    }

    pub(super) fn for_counter(self) -> Request {
        Request { binding: self.counter_binding, ..Request::anywhere(self.set, self.span) }
    }

    fn shifted(
        self,
        checker: &Checker<'_>,
        class: Option<RegisterClass>,
        is_buffer: bool,
    ) -> Request {
        let settings = &checker.options.settings;
        let class = class.filter(|_| settings.auto_shift_bindings);
        let shift = class.map_or(0, |class| settings.shift(class, self.set, is_buffer));
        Request { lowest: shift.try_into().unwrap_or(0), ..self }
    }
}

fn takes_binding(declaration: &Declaration) -> bool {
    let is_inline =
        |name: &str| name == "vk::push_constant" || name.starts_with("vk::shader_record");
    !declaration.attributes.iter().any(|it| is_inline(it.name))
}

/// The class and number of the first `register`. Reports a letter that doesn't fit the type.
fn register_slot(
    checker: &mut Checker<'_>,
    declaration: &Declaration,
    class: Option<RegisterClass>,
) -> Option<(RegisterClass, u32)> {
    let register = declaration.registers.first()?;
    let (letter, number) = register.slot?;
    let written = LETTERS.iter().find(|it| it.0 == letter).map(|it| it.1);
    let fits = match (class, written) {
        (None, _) => true,
        // Direct3D 9 put a texture and its sampler in one register.
        (Some(RegisterClass::T | RegisterClass::S), Some(RegisterClass::T | RegisterClass::S)) => {
            true
        }
        _ => class == written,
    };
    if !fits && let Some((wanted, _)) = LETTERS.iter().find(|it| Some(it.1) == class) {
        let message = format!("this resource's register starts with `{wanted}`");
        checker.sema.report(Code::InvalidBinding, register.span, message);
    }
    Some((written?, number))
}

/// The bindings that are taken in each set, as sorted ranges that don't touch.
#[derive(Default)]
pub(super) struct Allocator(FxHashMap<u32, Vec<(u64, u64)>>);

impl Allocator {
    /// Marks what a request names as taken.
    pub(super) fn reserve(&mut self, request: Request, count: u32) {
        let Some(start) = request.binding.filter(|_| request.is_exclusive).map(u64::from) else {
            return;
        };
        let (ranges, end) = (self.0.entry(request.set).or_default(), start + u64::from(count));
        let first = ranges.partition_point(|range| range.1 < start);
        let last = ranges.partition_point(|range| range.0 <= end);
        let merged =
            ranges[first..last].iter().fold((start, end), |a, b| (a.0.min(b.0), a.1.max(b.1)));
        ranges.splice(first..last, [merged]);
    }

    /// The first of `count` bindings in a row. All explicit requests must have been reserved.
    pub(super) fn take(&mut self, request: Request, count: u32) -> Binding {
        let binding = request.binding.unwrap_or_else(|| {
            let mut start = u64::from(request.lowest);
            for range in self.0.get(&request.set).into_iter().flatten() {
                if range.0 >= start + u64::from(count) {
                    break;
                }
                start = start.max(range.1);
            }
            let binding = start.try_into().unwrap_or(u32::MAX);
            self.reserve(Request { binding: Some(binding), ..request }, count);
            binding
        });
        Binding { set: request.set, binding }
    }
}
