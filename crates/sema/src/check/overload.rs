//! Chooses among overloads, by the conversion costs that the language gives.

use smallvec::SmallVec;
use wavec_source::{Code, Span};

use super::{Rules, Sema};
use crate::builtin::Row;
use crate::tree::{ExprId, FunctionId, Mode};
use crate::{Numeric, Ty};

/// A parameter as a caller sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Formal {
    pub ty: Ty,
    pub mode: Mode,
}

pub const fn by_value(ty: Ty) -> Formal {
    Formal { ty, mode: Mode::In }
}

pub const fn by_reference(ty: Ty) -> Formal {
    Formal { ty, mode: Mode::Reference }
}

pub const fn output(ty: Ty) -> Formal {
    Formal { ty, mode: Mode::Out }
}

pub type Formals = SmallVec<[Formal; 4]>;

type Costs = SmallVec<[u64; 6]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    /// The best is better than each other one for some argument, and worse for none.
    PerArgument,
    /// The best has the least sum of costs.
    Total,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice<K> {
    Best(K),
    Ambiguous(K, K),
    None,
}

impl Ranking {
    fn prefers(self, this: &Costs, other: &Costs) -> bool {
        let total = |costs: &Costs| costs.iter().map(|&cost| u128::from(cost)).sum::<u128>();
        match self {
            Ranking::PerArgument => this != other && this.iter().zip(other).all(|(a, b)| a <= b),
            Ranking::Total => total(this) < total(other),
        }
    }
}

/// Picks the candidate that fits arguments of these types best. Each has a key of the caller's.
pub fn choose<'a, R: Rules<'a>, K: Copy>(
    rules: &R,
    candidates: impl IntoIterator<Item = (K, Formals)>,
    arguments: &[Ty],
) -> Choice<K> {
    let cost = |(formal, &argument): (&Formal, &Ty)| match formal.mode {
        _ if formal.ty == argument => Some(0),
        Mode::In => rules.conversion_cost(argument, formal.ty),
        Mode::Out => rules.conversion_cost(formal.ty, argument),
        Mode::InOut => {
            let back = rules.conversion_cost(formal.ty, argument)?;
            Some(rules.conversion_cost(argument, formal.ty)?.max(back))
        }
        Mode::Reference => None,
    };
    let viable: SmallVec<[(K, Costs); 4]> = candidates
        .into_iter()
        .filter(|(_, formals)| formals.len() == arguments.len())
        .filter_map(|(key, formals)| {
            Some((key, formals.iter().zip(arguments).map(cost).collect::<Option<_>>()?))
        })
        .collect();
    let ranking = R::CONVENTIONS.ranking;
    let beats = |this: usize, other: usize| ranking.prefers(&viable[this].1, &viable[other].1);
    let Some(best) =
        (0..viable.len()).reduce(|best, next| if beats(next, best) { next } else { best })
    else {
        return Choice::None;
    };
    match (0..viable.len()).find(|&rival| rival != best && !beats(best, rival)) {
        Some(rival) => Choice::Ambiguous(viable[best].0, viable[rival].0),
        None => Choice::Best(viable[best].0),
    }
}

/// Picks a built-in's row and the value of its type variable, as if every instance of every row
/// were an overload. `admits` leaves out the instances that the shader doesn't have.
pub fn choose_row<'a, 'r, Gate>(
    rules: &impl Rules<'a>,
    rows: &'r [Row<Gate>],
    arguments: &[Ty],
    admits: impl Fn(&Row<Gate>, Numeric) -> bool,
) -> Choice<(&'r Row<Gate>, Numeric)> {
    for row in rows {
        if let Some(variable) = row.exact_match(arguments).filter(|&it| admits(row, it)) {
            return Choice::Best((row, variable));
        }
    }
    let mut instances: Vec<((&Row<Gate>, Numeric), Formals)> = Vec::new();
    for row in rows.iter().filter(|row| row.parameters.len() == arguments.len()) {
        for shape in row.shapes_for(arguments) {
            let variables = row.components.iter().map(|component| Numeric { component, shape });
            for variable in variables.filter(|&variable| admits(row, variable)) {
                // `min(T, T)` and `min(T, S)` are one overload for scalars.
                let formals = row.formals(variable);
                if instances.iter().all(|(_, earlier)| *earlier != formals) {
                    instances.push(((row, variable), formals));
                }
            }
        }
    }
    choose(rules, instances, arguments)
}

impl Sema<'_> {
    pub fn types_of(&self, arguments: &[ExprId]) -> SmallVec<[Ty; 6]> {
        arguments.iter().map(|&argument| self.ty(argument)).collect()
    }

    pub fn formals(&self, function: FunctionId) -> Formals {
        let parameters = self.tree.functions[function].parameters.iter();
        parameters
            .map(|it| Formal { ty: self.tree.variables[it.variable].ty, mode: it.mode })
            .collect()
    }

    /// The chosen key, or `None` after reporting why the call of `name` has no best overload.
    pub fn chosen<K>(
        &mut self,
        choice: Choice<K>,
        name: &str,
        arguments: &[Ty],
        span: Span,
    ) -> Option<K> {
        let (code, problem) = match choice {
            Choice::Best(key) => return Some(key),
            _ if arguments.contains(&Ty::ERROR) => return None,
            Choice::Ambiguous(..) => (Code::AmbiguousCall, "more than one overload"),
            Choice::None => (Code::NoMatchingOverload, "no overload"),
        };
        let types: Vec<_> = arguments.iter().map(|&ty| self.type_name(ty).to_string()).collect();
        self.report(code, span, format!("{problem} of `{name}` takes `({})`", types.join(", ")));
        None
    }
}
