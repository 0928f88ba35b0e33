//! Finds how often a loop's body starts, by running only what its exit tests depend on.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavec_ir::{Flags, Function, Module, Op, TypeId, Value};

use crate::body::{Args, Body, position, target};
use crate::flow::Flow;

/// A loop with more iterations stays a loop, whatever its hint.
const MAX_ITERATIONS: u32 = 1024;
const MAX_TESTS: usize = 8;
const MAX_DEPTH: u32 = 48;

/// A bound on the iterations of the loop at `opener`, if it is to be unrolled: it has the hint, or
/// it never repeats. `map` holds the new values of what comes before it.
pub(super) fn trip_count(
    module: &mut Module,
    function: &Function,
    flow: &Flow,
    map: &[Value],
    opener: usize,
) -> Option<u32> {
    if flow.edges(opener).count() == 1 {
        return Some(1);
    }
    let tests = exit_tests(function, flow, opener);
    let limit = if function.at(opener).flags.contains(Flags::FLATTEN) { MAX_ITERATIONS } else { 0 };
    let back = flow.edges(opener).next()?;
    let entry = flow.edges(opener).last()?;
    let known = FxHashMap::default();
    let mut run =
        Run { module, function, flow, map, opener, params: Vec::new(), known, has_evidence: false };
    let first = &function.args_at(opener)[entry.offset..];
    run.params = first.iter().map(|&value| run.value(value, 0)).collect();
    for trips in 1..=limit + 1 {
        if tests.iter().any(|&(condition, leaves)| run.truth(condition, 0) == Some(leaves)) {
            return Some(trips);
        }
        if trips > limit || !std::mem::take(&mut run.has_evidence) {
            break;
        }
        let next = function.args_at(back.from)[back.offset..].iter().zip(run.params.clone());
        let next = next.map(|(&value, now)| now.and_then(|_| run.value(value, 0))).collect();
        if next == run.params {
            break;
        }
        run.params = next;
        run.known.clear();
    }
    None
}

/// Conditions that every iteration tests before it can repeat, each with the value that ends it.
fn exit_tests(function: &Function, flow: &Flow, opener: usize) -> SmallVec<[(Value, bool); 2]> {
    let (continuing, end) = (flow.next_marker(opener), flow.end(opener));
    let mut tests = SmallVec::new();
    if function.at(end - 1).op == Op::RepeatIf {
        tests.push((function.args_at(end - 1)[0], false));
    }
    let first_continue = flow.edges(continuing).last().map_or(continuing, |edge| edge.from);
    let mut at = opener + 1;
    while at < first_continue && tests.len() < MAX_TESTS {
        let inst = function.at(at);
        if inst.op == Op::If {
            let (second, last) = (flow.next_marker(at), flow.end(at));
            for (arm, condition) in [(at..second, true), (second..last, false)] {
                let leaves = match function.at(arm.end - 1).op {
                    Op::Exit | Op::Continue => target(function.args_at(arm.end - 1)) <= opener,
                    _ => true,
                };
                let mut ways_on = flow.edges(last).chain(flow.edges(continuing));
                if leaves && !ways_on.any(|edge| arm.contains(&edge.from)) {
                    tests.push((function.args(inst)[0], condition));
                }
            }
        }
        at = 1 + if inst.op.opens_construct() { flow.end(at) } else { at };
    }
    tests
}

/// One iteration. Values are constants, or `None` if they aren't known.
struct Run<'a> {
    module: &'a mut Module,
    function: &'a Function,
    flow: &'a Flow,
    map: &'a [Value],
    opener: usize,
    params: Vec<Option<Value>>,
    known: FxHashMap<usize, Option<Value>>,
    /// Whether any condition was known. If none is, later iterations won't tell more.
    has_evidence: bool,
}

impl Run<'_> {
    fn truth(&mut self, condition: Value, depth: u32) -> Option<bool> {
        let constant = self.value(condition, depth)?.as_constant()?;
        self.has_evidence = true;
        Some(self.module.number(constant)?.bits() != 0)
    }

    fn value(&mut self, value: Value, depth: u32) -> Option<Value> {
        let Some(at) = position(value) else { return Some(value) };
        if at < self.opener {
            return self.map[at].as_constant().map(Value::from);
        }
        if let Some(&param) = self.params.get(at - self.opener - 1) {
            return param;
        }
        if let Some(&known) = self.known.get(&at) {
            return known;
        }
        // A cycle through an inner loop finds this and stops.
        self.known.insert(at, None);
        let result = if depth < MAX_DEPTH { self.compute(at, depth + 1) } else { None };
        self.known.insert(at, result);
        result
    }

    fn compute(&mut self, at: usize, depth: u32) -> Option<Value> {
        let (function, flow) = (self.function, self.flow);
        let inst = function.at(at);
        let args = function.args(inst);
        match inst.op {
            Op::Param => {
                let mut incoming = flow.incoming(function, at);
                let first = self.value(incoming.next()?, depth)?;
                return incoming.all(|it| self.value(it, depth) == Some(first)).then_some(first);
            }
            Op::And | Op::Or if inst.ty == TypeId::BOOL => {
                let decides = Some(inst.op == Op::Or);
                if let Some(&arg) = args.iter().find(|&&arg| self.truth(arg, depth) == decides) {
                    return self.value(arg, depth);
                }
            }
            op if !op.effects().is_empty() => return None,
            _ => {}
        }
        let args: Args = args.iter().map(|&arg| self.value(arg, depth)).collect::<Option<_>>()?;
        self.module.fold(inst.op, inst.ty, &args).map(Value::from)
    }
}
