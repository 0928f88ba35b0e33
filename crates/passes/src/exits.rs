//! Lowers the jumps that SPIR-V can't express.
//!
//! A jump may leave its own construct, leave or continue the innermost loop, or leave the innermost
//! switch or scope if no loop is between. Any other goes to the end of one of those with a flag
//! set, and is taken again from there. Nothing runs on the way, so no op sees other lanes.

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_ir::{Builder, Flags, Function, Module, Op, TypeId, Value};
use wavec_source::Id;

use crate::body::{Args, Body, NO_VALUE, copy, finish, map_args, target};
use crate::flow::Flow;

/// An `Exit` or `Continue`, and the position of its construct.
type Jump = (Op, usize);

/// The constructs that can be left from one place, by position.
#[derive(Clone, Copy, Default)]
struct Reach {
    innermost: Option<usize>,
    breakable: Option<usize>,
    innermost_loop: Option<usize>,
}

impl Reach {
    /// The construct that a jump must leave first, unless it can be made directly.
    fn detour(self, (_, target): Jump) -> Option<usize> {
        match self.innermost_loop {
            Some(innermost) if innermost == target => None,
            Some(innermost) if innermost > target => Some(innermost),
            _ => self.breakable.filter(|&breakable| breakable > target),
        }
    }
}

#[derive(Default)]
pub(crate) struct Routes {
    /// The `If`s that are left from a nested construct. Each gets a `Scope` around it.
    wrapped: FxHashSet<usize>,
    /// The jumps that pass through the end of each construct.
    passing: FxHashMap<usize, Vec<Jump>>,
}

impl Routes {
    /// `None` if every jump is legal.
    pub(crate) fn find(function: &Function) -> Option<Routes> {
        let mut routes = Routes::default();
        routes.trace(function);
        if !routes.wrapped.is_empty() {
            routes.passing.clear();
            routes.trace(function);
        }
        (!routes.wrapped.is_empty() || !routes.passing.is_empty()).then_some(routes)
    }

    fn inside(&self, outer: Reach, op: Op, at: usize) -> Reach {
        let breaks = op != Op::If || self.wrapped.contains(&at);
        Reach {
            innermost: Some(at),
            breakable: if breaks { Some(at) } else { outer.breakable },
            innermost_loop: if op == Op::Loop { Some(at) } else { outer.innermost_loop },
        }
    }

    fn trace(&mut self, function: &Function) {
        let mut reach = Reach::default();
        // Each open construct, with what can be left from just outside it.
        let mut open: Vec<(usize, Reach)> = Vec::new();
        for (at, inst) in function.insts.values().enumerate() {
            match inst.op {
                op if op.opens_construct() => {
                    open.push((at, reach));
                    reach = self.inside(reach, op, at);
                }
                Op::End => reach = open.pop().map_or(reach, |(_, outer)| outer),
                Op::Exit | Op::Continue => {
                    let jump = (inst.op, target(function.args(inst)));
                    if reach.innermost != Some(jump.1) && function.at(jump.1).op == Op::If {
                        self.wrapped.insert(jump.1);
                    }
                    let mut from = reach;
                    while let Some(through) = from.detour(jump) {
                        let passing = self.passing.entry(through).or_default();
                        if passing.contains(&jump) {
                            break;
                        }
                        passing.push(jump);
                        from = open[open.partition_point(|&(at, _)| at < through)].1;
                    }
                }
                _ => {}
            }
        }
    }
}

pub(crate) fn lower(module: &mut Module, function: &Function, routes: &Routes) -> Function {
    let mut lowering = Lowering {
        builder: Builder::new(module, function.emptied()),
        function,
        flow: Flow::new(function),
        routes,
        map: vec![NO_VALUE; function.insts.len()],
        reach: Reach::default(),
    };
    lowering.run();
    finish(lowering.builder, function, &lowering.map)
}

struct Lowering<'a, 'm> {
    builder: Builder<'m>,
    function: &'a Function,
    flow: Flow,
    routes: &'a Routes,
    map: Vec<Value>,
    reach: Reach,
}

impl<'a> Lowering<'a, '_> {
    fn run(&mut self) {
        let function = self.function;
        let (mut outer, mut args) = (Vec::new(), Vec::new());
        let mut at = 0;
        while at < function.insts.len() {
            let inst = function.at(at);
            map_args(&self.map, function.args(inst), &mut args);
            self.builder.loc = inst.loc;
            match inst.op {
                op if op.opens_construct() => {
                    let wrapped = self.routes.wrapped.contains(&at);
                    let scope = wrapped.then(|| self.builder.open(Op::Scope, &[], Flags::empty()));
                    let opener = copy(&mut self.builder, inst, &args);
                    self.map[at] = scope.unwrap_or(opener);
                    outer.push(self.reach);
                    self.reach = self.routes.inside(self.reach, op, at);
                }
                Op::Exit | Op::Continue => {
                    self.jump((inst.op, target(function.args(inst))), &args[1..]);
                }
                Op::RepeatIf => {
                    let opener = self.reach.innermost.unwrap_or_default();
                    args.extend(self.extra_values(opener, None));
                    copy(&mut self.builder, inst, &args);
                }
                Op::End => {
                    let opener = self.reach.innermost.unwrap_or_default();
                    self.reach = outer.pop().unwrap_or_default();
                    self.builder.close();
                    if self.routes.wrapped.contains(&opener) {
                        self.builder.close();
                    }
                    for (id, param) in function.params_from(at + 1) {
                        at = id.index();
                        self.map[at] = copy(&mut self.builder, param, &[]);
                    }
                    self.resume_jumps(opener);
                }
                _ => self.map[at] = copy(&mut self.builder, inst, &args),
            }
            at += 1;
        }
    }

    fn jump(&mut self, jump: Jump, values: &[Value]) {
        let (op, construct, mut args) = match self.reach.detour(jump) {
            None => (jump.0, jump.1, Args::from_slice(values)),
            Some(through) => (Op::Exit, through, self.undefined_values((Op::Exit, through))),
        };
        if op == Op::Exit {
            args.extend(self.extra_values(construct, Some((jump, values))));
        }
        self.builder.jump(op, self.map[construct], &args);
    }

    fn passing(&self, construct: usize) -> &'a [Jump] {
        self.routes.passing.get(&construct).map_or(&[], Vec::as_slice)
    }

    /// The last jump needs no flag if it is the only way left to reach the construct's end.
    fn has_flag(&self, construct: usize, jump: Jump) -> bool {
        self.passing(construct).last() != Some(&jump)
            || self.flow.edges(self.flow.end(construct)).next().is_some()
    }

    fn value_types(&self, (op, construct): Jump) -> impl Iterator<Item = TypeId> + use<'a> {
        let marker = match op {
            Op::Exit => self.flow.end(construct),
            _ => self.flow.next_marker(construct),
        };
        self.function.params_from(marker + 1).map(|(_, param)| param.ty)
    }

    fn undefined_values(&mut self, jump: Jump) -> Args {
        self.value_types(jump).map(|ty| self.builder.undefined(ty)).collect()
    }

    /// The flag and the values of each jump that passes through the end of `construct`.
    fn extra_values(&mut self, construct: usize, taken: Option<(Jump, &[Value])>) -> Args {
        let mut args = Args::new();
        for &jump in self.passing(construct) {
            let values = taken.filter(|&(taken, _)| taken == jump).map(|(_, values)| values);
            if self.has_flag(construct, jump) {
                args.push(self.builder.bool(values.is_some()));
            }
            args.extend(values.map_or_else(|| self.undefined_values(jump), Args::from_slice));
        }
        args
    }

    fn resume_jumps(&mut self, construct: usize) {
        let mut arrived = Vec::new();
        for &jump in self.passing(construct) {
            let flag = self.has_flag(construct, jump).then(|| self.builder.param(TypeId::BOOL));
            let values: Args = self.value_types(jump).map(|ty| self.builder.param(ty)).collect();
            arrived.push((jump, flag, values));
        }
        for (jump, flag, values) in arrived {
            if let Some(flag) = flag {
                self.builder.open(Op::If, &[flag], Flags::empty());
            }
            self.jump(jump, &values);
            if flag.is_some() {
                self.builder.close();
            }
        }
    }
}
