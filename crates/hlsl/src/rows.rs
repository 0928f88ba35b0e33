//! Resolves a call against a built-in's rows. HLSL doesn't rank every instance of a row: its type
//! variable is the type in which the arguments meet, or else the nearest one that the row has.

use smallvec::SmallVec;
use wavec_sema::builtin::{Row, Shapes};
use wavec_sema::check::{Choice, call_row, choose};
use wavec_sema::tree::{ExprId, Mode};
use wavec_sema::{Component, Numeric, Shape, Ty};
use wavec_source::Span;

use crate::checker::Checker;
use crate::convert::{common_component, common_shape, default_component, distance};

impl Checker<'_> {
    /// The row that fits best, and the value of its type variable. The earlier row wins a tie.
    /// Reports if none fits.
    pub(crate) fn choose_builtin<'r, Gate: 'r>(
        &mut self,
        name: &str,
        rows: impl IntoIterator<Item = &'r Row<Gate>>,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<(&'r Row<Gate>, Numeric)> {
        let types = self.sema.types_of(arguments);
        if types.contains(&Ty::ERROR) {
            return None;
        }
        let mut instances = SmallVec::<[_; 2]>::new();
        for row in rows.into_iter().filter(|row| row.parameters.len() == types.len()) {
            let Some(variable) = self.deduce_variable(row, &types) else { continue };
            let formals = row.formals(variable);
            if formals.iter().map(|formal| &formal.ty).eq(&types) {
                return Some((row, variable));
            }
            instances.push(((row, variable), formals));
        }
        let choice = match choose(self, instances, &types) {
            Choice::Ambiguous(first, _) => Choice::Best(first),
            choice => choice,
        };
        self.sema.chosen(choice, name, &types, span)
    }

    /// Chooses among `rows` and calls. The gate is the caller's business.
    pub(crate) fn call_rows<Gate>(
        &mut self,
        name: &'static str,
        rows: &[Row<Gate>],
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        match self.choose_builtin(name, rows, arguments, span) {
            Some(instance) => call_row(self, name, instance, arguments, span),
            None => self.sema.poison(span),
        }
    }

    fn deduce_variable<Gate>(&self, row: &Row<Gate>, types: &[Ty]) -> Option<Numeric> {
        // A place that is passed as it is decides alone, and results decide only if nothing does.
        let weight = |mode| match mode {
            Mode::Reference => 2,
            Mode::In | Mode::InOut => 1,
            Mode::Out => 0,
        };
        let (mut component, mut shape) = (None, None);
        for (pattern, &ty) in row.parameters.iter().zip(types) {
            let (argument, weight) = (self.arithmetic_type(ty)?, weight(pattern.mode));
            if pattern.component.is_none() {
                component = meet(component, argument.component, weight, |a, b| {
                    Some(common_component(a, b))
                })?;
            }
            if pattern.shape.is_none() {
                shape = meet(shape, argument.shape, weight, common_shape)?;
            }
        }
        let shape = match (row.shapes, shape.map(|(shape, _)| shape)) {
            (Shapes::Exactly(shape), _) => shape,
            (_, None) => Shape::Scalar,
            (shapes, Some(shape)) if shapes.contains(shape) => shape,
            (shapes, Some(shape)) => {
                let line = Shape::Vector(shape.component_count());
                (shape.full_matrix().is_none() && shapes.contains(line)).then_some(line)?
            }
        };
        let wanted = match component {
            Some((given, _)) if row.components.contains(given) => given,
            Some((given, _)) => default_component(given),
            None => Component::I32,
        };
        if row.components.contains(wanted) {
            return Some(Numeric { component: wanted, shape });
        }
        let has_16_bits = self.options.settings.enable_16bit_types;
        let available = row
            .components
            .iter()
            .filter(|&it| !it.is_literal() && (has_16_bits || it.scalar().bits() > 16));
        Some(Numeric { component: available.min_by_key(|&it| distance(wanted, it))?, shape })
    }
}

/// Joins `next` with what the arguments so far have said, unless one of the two outweighs the other.
fn meet<T>(
    so_far: Option<(T, u8)>,
    next: T,
    weight: u8,
    join: impl Fn(T, T) -> Option<T>,
) -> Option<Option<(T, u8)>> {
    Some(Some(match so_far {
        Some((earlier, same)) if same == weight => (join(earlier, next)?, weight),
        Some((earlier, more)) if more > weight => (earlier, more),
        _ => (next, weight),
    }))
}
