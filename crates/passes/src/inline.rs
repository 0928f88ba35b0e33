//! Replaces calls by their callees' bodies, from the top down, so each copy is written once.
//!
//! A callee that returns early is wrapped in a `Scope`, where its lanes rejoin, and leaves its
//! result in a variable. Where a return is the last thing that its region does anyway, it only
//! leaves that region, and `if (c) return a; rest` becomes an if and else.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wavec_ir::{
    Builder, ConstantKind, Effects, Flags, Function, FunctionId, Inst, Module, Op, TypeId, Value,
};
use wavec_source::Arena;

use crate::body::{Args, Body, NO_VALUE, carry_names, copy, finish, map_args, target};
use crate::calls::Calls;
use crate::facts::Facts;
use crate::flow::Flow;
use crate::limits::{Budget, TooLarge};

/// Each early return that becomes an else nests the rest deeper, and SPIR-V limits nesting.
const MAX_NESTED_RETURNS: u32 = 16;

type Functions = Arena<FunctionId, Function>;

/// The new body, unless no call is inlined.
pub(crate) fn inline(
    module: &mut Module,
    facts: &Facts,
    calls: &Calls,
    budget: &mut Budget,
    id: FunctionId,
) -> Result<Option<Function>, TooLarge> {
    let function = &module.functions[id];
    let mut sites = function.insts.values().filter(|inst| inst.op == Op::Call);
    if !sites.any(|call| calls.inlines(module, facts, function, function.args(call)).is_some()) {
        return Ok(None);
    }
    let functions = std::mem::take(&mut module.functions);
    let inliner = Inliner {
        builder: Builder::new(module, functions[id].emptied()),
        functions: &functions,
        plans: FxHashMap::default(),
        map: Vec::new(),
        open: Vec::new(),
    };
    let result = inliner.run(facts, calls, budget, id);
    module.functions = functions;
    result.map(Some)
}

/// What becomes of a construct.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plain,
    /// Leaving it ends the function.
    Last,
    /// An `If` whose first region returns. What follows it moves into its second region.
    Guard,
    /// A loop whose continuing region moves to the end of its body, as a callee there may branch
    /// in ways that SPIR-V doesn't allow in a continue construct.
    CallingLoop,
}

struct Plan {
    /// By position. Empty if all are plain.
    roles: Vec<Role>,
    returns_early: bool,
}

/// One function that is being copied.
struct Frame<'a> {
    function: &'a Function,
    plan: Rc<Plan>,
    next: usize,
    /// Where its values start in the map.
    base: usize,
    /// The `Scope` and the result variable, if it returns early.
    scope: Option<(Value, Value)>,
    result: Value,
}

/// A construct that is open in the output.
#[derive(Clone, Copy)]
struct Open {
    opener: Value,
    role: Role,
    /// Whether leaving the current region ends the function that is being copied.
    is_last: bool,
    /// Whether it is a guard that now holds what followed it.
    holds_rest: bool,
}

struct Inliner<'a, 'm> {
    builder: Builder<'m>,
    functions: &'a Functions,
    plans: FxHashMap<FunctionId, Rc<Plan>>,
    map: Vec<Value>,
    open: Vec<Open>,
}

impl<'a> Inliner<'a, '_> {
    fn run(
        mut self,
        facts: &Facts,
        calls: &Calls,
        budget: &mut Budget,
        id: FunctionId,
    ) -> Result<Function, TooLarge> {
        let root = &self.functions[id];
        let plan = Rc::new(plan(self.builder.module, self.functions, root, false));
        self.map.resize(root.insts.len(), NO_VALUE);
        let mut frame =
            Frame { function: root, plan, next: 0, base: 0, scope: None, result: NO_VALUE };
        let mut callers: Vec<Frame<'a>> = Vec::new();
        let mut args = Vec::new();
        loop {
            if frame.next == frame.function.insts.len() {
                let Some(caller) = callers.pop() else { break };
                let result = self.leave(&frame);
                frame = caller;
                let call = frame.next - 1;
                self.map[frame.base + call] = self.in_place_of(frame.function.at(call), result);
                continue;
            }
            let at = frame.next;
            let inst = frame.function.at(at);
            frame.next += 1;
            map_args(&self.map[frame.base..], frame.function.args(inst), &mut args);
            let Builder { module, function: output, .. } = &self.builder;
            if inst.op == Op::Call
                && self.builder.is_reachable()
                && let Some(callee) = calls.inlines(module, facts, output, &args)
            {
                budget.spend(self.functions[callee].insts.len(), inst.loc)?;
                self.builder.loc = inst.loc;
                let callee = self.enter(callee, &args[1..]);
                callers.push(std::mem::replace(&mut frame, callee));
            } else if inst.op == Op::Return && !callers.is_empty() {
                self.builder.loc = inst.loc;
                self.return_from(&mut frame, args.first().copied());
            } else if inst.op.effects().intersects(Effects::STRUCTURE | Effects::TERMINATES) {
                self.control(&mut frame, inst, &args);
            } else {
                self.map[frame.base + at] = copy(&mut self.builder, inst, &args);
            }
        }
        Ok(finish(self.builder, root, &self.map))
    }

    fn enter(&mut self, id: FunctionId, args: &[Value]) -> Frame<'a> {
        let function = &self.functions[id];
        let make = || Rc::new(plan(self.builder.module, self.functions, function, true));
        let plan = self.plans.entry(id).or_insert_with(make).clone();
        let base = self.map.len();
        for (&arg, param) in args.iter().zip(function.insts.values()) {
            let arg = self.in_place_of(param, arg);
            self.map.push(arg);
        }
        self.map.resize(base + function.insts.len(), NO_VALUE);
        let scope = plan.returns_early.then(|| {
            let variable = match function.result {
                TypeId::VOID => NO_VALUE,
                ty => self.builder.variable(ty),
            };
            let opener = self.builder.open(Op::Scope, &[], Flags::empty());
            self.open.push(Open { opener, role: Role::Last, is_last: true, holds_rest: false });
            (opener, variable)
        });
        Frame { function, plan, next: args.len(), base, scope, result: NO_VALUE }
    }

    /// `value`, with the non-uniform mark of the parameter or call that it replaces.
    fn in_place_of(&mut self, replaced: &Inst, value: Value) -> Value {
        let is_pointer = self.builder.module.types.pointee(replaced.ty).is_some();
        if !replaced.flags.contains(Flags::NON_UNIFORM) || replaced.ty == TypeId::VOID || is_pointer
        {
            return value;
        }
        self.builder.with_flags(Flags::NON_UNIFORM, |builder| builder.apply(Op::Copy, &[value]))
    }

    /// Ends a callee and gives its result.
    fn leave(&mut self, frame: &Frame<'_>) -> Value {
        let parameters = frame.function.params_from(0).count();
        self.map[frame.base..][..parameters].fill(NO_VALUE);
        carry_names(frame.function, &self.map[frame.base..], &mut self.builder.function);
        self.map.truncate(frame.base);
        if frame.scope.is_some() {
            self.builder.close();
            self.open.pop();
        }
        match (frame.function.result, frame.scope) {
            (TypeId::VOID, _) => NO_VALUE,
            (ty, _) if !self.builder.is_reachable() => self.builder.undefined(ty),
            (_, Some((_, variable))) => self.builder.load(variable),
            (_, None) => frame.result,
        }
    }

    fn return_from(&mut self, frame: &mut Frame<'_>, result: Option<Value>) {
        let Some((scope, variable)) = frame.scope else {
            frame.result = result.unwrap_or(NO_VALUE);
            return;
        };
        let module = &self.builder.module;
        let is_undefined = |id| module[id].kind == ConstantKind::Undefined;
        if let Some(result) = result.filter(|it| !it.as_constant().is_some_and(is_undefined)) {
            self.builder.store(variable, result);
        }
        let innermost = self.open.last().filter(|open| open.is_last);
        self.builder.jump(Op::Exit, innermost.map_or(scope, |open| open.opener), &[]);
        self.close_guards();
    }

    /// Closes the guards that hold the rest of the region which has just ended.
    fn close_guards(&mut self) {
        while self.open.pop_if(|open| open.holds_rest).is_some() {
            self.builder.close();
            if let Some(outer) = self.open.last() {
                self.builder.jump(Op::Exit, outer.opener, &[]);
            }
        }
    }

    fn control(&mut self, frame: &mut Frame<'_>, inst: &Inst, args: &[Value]) {
        let (at, function) = (frame.next - 1, frame.function);
        let role_at = |at: usize| frame.plan.roles.get(at).copied().unwrap_or(Role::Plain);
        let innermost = self.open.last().copied();
        let role = innermost.map_or(Role::Plain, |open| open.role);
        let target_role = || role_at(target(function.args(inst)));
        let in_last = frame.scope.is_some() && innermost.is_some_and(|open| open.is_last);
        match inst.op {
            Op::Param => self.map[frame.base + at] = copy(&mut self.builder, inst, args),
            op if op.opens_construct() => {
                let (opener, role) = (copy(&mut self.builder, inst, args), role_at(at));
                let is_last = matches!(role, Role::Last | Role::Guard);
                let open = Open { opener, role, is_last, holds_rest: false };
                self.map[frame.base + at] = opener;
                self.open.push(open);
                if role == Role::CallingLoop {
                    for (_, param) in function.params_from(at + 1) {
                        self.map[frame.base + frame.next] = copy(&mut self.builder, param, &[]);
                        frame.next += 1;
                    }
                    let body = self.builder.open(Op::Scope, &[], Flags::empty());
                    self.open.push(Open { opener: body, ..open });
                }
            }
            Op::Continue if target_role() == Role::CallingLoop => {
                let index = self.open.iter().rposition(|open| open.opener == args[0]);
                if let Some(body) = index.and_then(|index| self.open.get(index + 1)) {
                    self.builder.jump(Op::Exit, body.opener, &args[1..]);
                }
            }
            Op::Continuing if role == Role::CallingLoop => {
                self.builder.close();
                self.open.pop();
            }
            Op::Repeat | Op::RepeatIf if role == Role::CallingLoop => {
                let opener = innermost.map_or(NO_VALUE, |open| open.opener);
                self.builder.jump(Op::Continue, opener, args);
                self.builder.next_region(Op::Continuing, &[]);
                let builder = &mut self.builder;
                let args: Args =
                    args.iter().map(|&it| builder.param(builder.type_of(it))).collect();
                copy(builder, inst, &args);
            }
            // The second region of a guard runs on into what follows, so its `End` is skipped.
            Op::Exit if target_role() == Role::Guard => {
                frame.next += 1;
                if let Some(open) = self.open.last_mut() {
                    (open.is_last, open.holds_rest) = (true, true);
                }
            }
            Op::Exit | Op::Unreachable if in_last => self.return_from(frame, None),
            op if op.is_terminator() => {
                copy(&mut self.builder, inst, args);
                if frame.scope.is_some() {
                    self.close_guards();
                }
            }
            Op::End => {
                copy(&mut self.builder, inst, args);
                self.open.pop();
            }
            _ => {
                copy(&mut self.builder, inst, args);
                if let Some(open) = self.open.last_mut() {
                    open.is_last = role == Role::Last;
                }
            }
        }
    }
}

fn plan(module: &Module, functions: &Functions, function: &Function, is_callee: bool) -> Plan {
    if !function.insts.values().any(|inst| inst.op.opens_construct()) {
        return Plan { roles: Vec::new(), returns_early: false };
    }
    let count = function.insts.len();
    let returns_early = is_callee && (0..count - 1).any(|at| function.at(at).op == Op::Return);
    let flow = Flow::new(function);
    let mut roles = vec![Role::Plain; count];
    let ends_function = |at: usize| match (function.at(at).op, function.args_at(at)) {
        (Op::Unreachable | Op::Exit, _) | (Op::Return, []) => true,
        (Op::Return, [result]) => {
            result.as_constant().is_some_and(|id| module[id].kind == ConstantKind::Undefined)
        }
        _ => false,
    };
    let calls_branching = |at: usize| {
        let callee = function.args_at(at).first().and_then(|arg| arg.as_function());
        callee.is_some_and(|callee| !is_straight(&functions[callee]))
    };
    // For each open region: whether leaving it ends the function, and the marker that ends it.
    let mut regions = vec![(returns_early, count)];
    let mut guards = 0;
    for at in 0..count {
        let (in_last, region_end) = regions[regions.len() - 1];
        match function.at(at).op {
            op if op.opens_construct() => {
                let (second, end) = (flow.next_marker(at), flow.end(at));
                roles[at] = match op {
                    Op::Loop if (second..end).any(calls_branching) => Role::CallingLoop,
                    _ if op == Op::Loop || !in_last => Role::Plain,
                    _ if ends_function(end + 1) => Role::Last,
                    Op::If
                        if guards < MAX_NESTED_RETURNS
                            && function.at(second - 1).op == Op::Return
                            && flow.edges(end).map(|edge| edge.from).eq([end - 1])
                            && function.at(end + 1).op != Op::Param
                            && function.at(region_end - 1).op != Op::Fallthrough =>
                    {
                        guards += 1;
                        Role::Guard
                    }
                    _ => Role::Plain,
                };
                regions.push((matches!(roles[at], Role::Last | Role::Guard), second));
            }
            op if at == region_end => {
                regions.pop();
                if op != Op::End {
                    let is_last = flow.parent(at).is_some_and(|it| roles[it] == Role::Last);
                    regions.push((is_last, flow.next_marker(at)));
                }
            }
            _ => {}
        }
    }
    Plan { roles, returns_early }
}

/// Whether a function's body is sure to be one block that runs to its end.
fn is_straight(function: &Function) -> bool {
    function.insts.values().all(|inst| match inst.op {
        Op::Return => true,
        Op::Call => false,
        op => !op.opens_construct() && !op.is_terminator(),
    })
}
