//! Resolves the resources that optimisation leaves in `Param`s and selects, and reports the rest.
//!
//! If every value that can arrive comes from one variable, only its index has to travel, and the
//! access is repeated where the value arrives. Likewise a local array of such resources becomes
//! an array of their indices.

use rustc_hash::FxHashSet;
use wavec_ir::spirv::StorageClass;
use wavec_ir::{
    Builder, ConstantKind, Effects, Flags, Function, GlobalId, Inst, InstId, Module, Op, Scalar,
    Type, TypeId, Value, ValueKind,
};
use wavec_source::{Id, Loc, with_stack};

use crate::body::{Body, NO_VALUE, copy, finish, map_args, position};
use crate::facts::{Facts, is_aggregate};
use crate::flow::Flow;

/// Whether an instruction of the function's body makes, keeps or chooses a resource illegally.
fn is_illegal(module: &Module, facts: &Facts, inst: &Inst) -> bool {
    facts.holds_resource(module, inst.ty)
        && match inst.op {
            Op::Variable => facts.points_to_resource(module, inst.ty),
            Op::Param | Op::Select | Op::Extract | Op::Bitcast => true,
            _ => is_aggregate(module, inst.ty),
        }
}

pub(crate) fn needs_legalizing(module: &Module, facts: &Facts, function: &Function) -> bool {
    let mut body = function.insts.values().skip_while(|inst| inst.op == Op::Param);
    body.any(|inst| is_illegal(module, facts, inst))
}

/// Where the first resource is used that isn't known statically.
pub(crate) fn unresolved(module: &Module, facts: &Facts, function: &Function) -> Option<Loc> {
    let mut tainted = FxHashSet::default();
    let mut fallback = None;
    for (id, inst) in function.insts.iter().skip_while(|(_, inst)| inst.op == Op::Param) {
        let from_unknown = function.args(inst).iter().any(|arg| match arg.kind() {
            ValueKind::Inst(id) => tainted.contains(&id),
            ValueKind::Constant(id) => facts.holds_resource(module, module[id].ty),
            ValueKind::Global(id) => match module.types[module.globals[id].ty] {
                Type::Pointer(StorageClass::Private, ty) => facts.holds_resource(module, ty),
                _ => false,
            },
            _ => false,
        });
        if !from_unknown && !is_illegal(module, facts, inst) {
            continue;
        }
        let is_resource = facts.holds_resource(module, inst.ty);
        tainted.extend(is_resource.then_some(id));
        let only_moves = is_resource
            || inst.op == Op::Store
            || inst.op.effects().intersects(Effects::STRUCTURE | Effects::TERMINATES);
        if !only_moves && inst.loc != Loc::NONE {
            return Some(inst.loc);
        }
        fallback = Some(inst.loc);
    }
    fallback
}

/// The loops without a hint that index a local array of resources, which unrolling may resolve.
pub(crate) fn indexing_loops(module: &Module, facts: &Facts, function: &Function) -> Vec<InstId> {
    let (mut loops, mut wanted) = (Vec::new(), Vec::new());
    let flow = Flow::new(function);
    for (id, inst) in function.insts.iter() {
        match inst.op {
            Op::Loop => loops.push(id),
            Op::End => drop(loops.pop_if(|it| flow.end(it.index()) == id.index())),
            Op::AccessChain => {
                let root = function.definition(function.root(function.args(inst)[0]));
                if root.is_some_and(|(root, _)| {
                    root.op == Op::Variable && facts.points_to_resource(module, root.ty)
                }) {
                    wanted.append(&mut loops);
                }
            }
            _ => {}
        }
    }
    wanted
        .retain(|&id| !function.insts[id].flags.intersects(Flags::FLATTEN | Flags::KEEP_BRANCHES));
    wanted
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Undefined,
    /// The variable or one element of it, or what is loaded from there.
    From {
        global: GlobalId,
        indexed: bool,
        non_uniform: bool,
    },
    Unknown,
}

impl Origin {
    fn or(self, other: Origin) -> Origin {
        match (self, other) {
            (Origin::Undefined, known) | (known, Origin::Undefined) => known,
            (
                Origin::From { global, indexed, .. },
                Origin::From { global: second, indexed: also, non_uniform },
            ) if (global, indexed) == (second, also) => self.marked(non_uniform),
            _ => Origin::Unknown,
        }
    }

    fn marked(mut self, mark: bool) -> Origin {
        if let Origin::From { non_uniform, .. } = &mut self {
            *non_uniform |= mark;
        }
        self
    }
}

/// The origin of each instruction, if there are choices between resources and each has one.
pub(crate) struct Origins(Vec<Origin>);

impl Origins {
    pub(crate) fn find(module: &Module, facts: &Facts, function: &Function) -> Option<Origins> {
        let flow = Flow::new(function);
        let is_resource = |&at: &usize| facts.holds_resource(module, function.at(at).ty);
        let resources: Vec<usize> = (0..function.insts.len()).filter(is_resource).collect();
        let stores = function.insts.values().filter(|inst| inst.op == Op::Store);
        let stores: Vec<(usize, Value)> = stores
            .map(|inst| function.args(inst))
            .filter(|args| facts.holds_resource(module, module.type_of(function, args[1])))
            .map(|args| Some((position(function.root(args[0]))?, args[1])))
            .collect::<Option<_>>()?;
        let mut origins = Origins(vec![Origin::Undefined; function.insts.len()]);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let stored = stores.iter().map(|&(at, value)| (at, Some(value)));
            for (at, stored) in resources.iter().map(|&at| (at, None)).chain(stored) {
                let origin = match stored {
                    Some(value) => origins.of(module, value),
                    None => origins.derive(module, function, &flow, at),
                };
                let origin = origin.or(origins.0[at]);
                changed |= std::mem::replace(&mut origins.0[at], origin) != origin;
            }
        }
        let is_choice = |&&at: &&usize| match function.at(at).op {
            Op::Param => flow.marker_of(at).is_some(),
            Op::Variable => facts.points_to_resource(module, function.at(at).ty),
            _ => moves_resource(module, facts, function, function.at(at)),
        };
        let mut choices = resources.iter().filter(is_choice).peekable();
        choices.peek()?;
        choices.all(|&at| matches!(origins.0[at], Origin::From { .. })).then_some(origins)
    }

    fn of(&self, module: &Module, value: Value) -> Origin {
        match value.kind() {
            ValueKind::Inst(id) => self.0[id.index()],
            ValueKind::Global(global) => {
                Origin::From { global, indexed: false, non_uniform: false }
            }
            ValueKind::Constant(id) if module[id].kind == ConstantKind::Undefined => {
                Origin::Undefined
            }
            _ => Origin::Unknown,
        }
    }

    fn derive(&self, module: &Module, function: &Function, flow: &Flow, at: usize) -> Origin {
        let inst = function.at(at);
        let of = |value| self.of(module, value);
        let pointee = |pointer| module.types.pointee(module.type_of(function, pointer));
        let origin = match (inst.op, function.args(inst)) {
            _ if holds_struct(module, inst.ty) => Origin::Unknown,
            (Op::Variable, _) => Origin::Undefined,
            (Op::Load | Op::AccessChain, &[local, ..])
                if matches!(pointee(local), Some((StorageClass::Function, _))) =>
            {
                of(local)
            }
            (Op::Construct, parts) => {
                parts.iter().map(|&part| of(part)).fold(Origin::Undefined, Origin::or)
            }
            (Op::Insert, &[part, whole, ..]) => of(part).or(of(whole)),
            (Op::Param, _) if flow.marker_of(at).is_some() => {
                flow.incoming(function, at).map(of).fold(Origin::Undefined, Origin::or)
            }
            (Op::Select, &[_, first, second]) => of(first).or(of(second)),
            (Op::Copy | Op::Bitcast | Op::Extract, &[value, ..]) => of(value),
            (Op::Load, &[from])
                if matches!(pointee(from), Some((StorageClass::UniformConstant, _))) =>
            {
                of(from)
            }
            (Op::AccessChain, &[base, index])
                if pointee(base)
                    .is_some_and(|(_, ty)| matches!(module.types[ty], Type::Array { .. })) =>
            {
                match of(base) {
                    Origin::From { global, indexed: false, non_uniform } => {
                        let non_uniform = non_uniform || is_non_uniform(function, index);
                        Origin::From { global, indexed: true, non_uniform }
                    }
                    Origin::Undefined => Origin::Undefined,
                    _ => Origin::Unknown,
                }
            }
            _ => Origin::Unknown,
        };
        origin.marked(inst.flags.contains(Flags::NON_UNIFORM))
    }
}

/// Whether an instruction other than a jump only hands resources on, to or from a local place.
fn moves_resource(module: &Module, facts: &Facts, function: &Function, inst: &Inst) -> bool {
    match inst.op {
        Op::Load | Op::Store | Op::AccessChain => {
            let pointer = module.types.pointee(module.type_of(function, function.args(inst)[0]));
            matches!(pointer, Some((StorageClass::Function, ty)) if facts.holds_resource(module, ty))
        }
        Op::Variable => facts.points_to_resource(module, inst.ty),
        Op::Param | Op::Select | Op::Construct | Op::Insert | Op::Extract => {
            facts.holds_resource(module, inst.ty)
        }
        _ => false,
    }
}

/// The element of a local array or the pointee of a local pointer.
fn contents(module: &Module, ty: TypeId) -> Option<TypeId> {
    match module.types[ty] {
        Type::Pointer(StorageClass::Function, inner) | Type::Array { element: inner, .. } => {
            Some(inner)
        }
        _ => None,
    }
}

fn holds_struct(module: &Module, ty: TypeId) -> bool {
    let mut nested = std::iter::successors(Some(ty), |&ty| contents(module, ty));
    nested.any(|ty| matches!(module.types[ty], Type::Struct(_)))
}

/// `ty` with an index in the place of each resource.
fn index_type(module: &mut Module, ty: TypeId) -> TypeId {
    let Some(inner) = contents(module, ty) else { return TypeId::U32 };
    let element = with_stack(|| index_type(module, inner));
    match module.types[ty] {
        Type::Array { length, stride, .. } => {
            module.types.intern(Type::Array { element, length, stride })
        }
        _ => module.types.pointer(StorageClass::Function, element),
    }
}

fn is_non_uniform(function: &Function, mut index: Value) -> bool {
    while let Some((inst, args)) = function.definition(index) {
        match inst.op {
            _ if inst.flags.contains(Flags::NON_UNIFORM) => return true,
            Op::Convert | Op::Bitcast => index = args[0],
            _ => break,
        }
    }
    false
}

/// Makes each choice between resources a choice between their indices.
pub(crate) fn choose_indices(
    module: &mut Module,
    facts: &Facts,
    function: &Function,
    Origins(origins): &Origins,
) -> Function {
    let mut builder = Builder::new(module, function.emptied());
    let zero = builder.u32(0);
    let mut map = vec![NO_VALUE; function.insts.len()];
    let mut indices = vec![zero; function.insts.len()];
    // Choices whose access is still to be repeated: nothing may come between `Param`s.
    let mut waiting: Vec<usize> = Vec::new();
    let mut args = Vec::new();
    for (at, inst) in function.insts.values().enumerate() {
        if inst.op != Op::Param {
            for choice in waiting.drain(..) {
                let ty = function.at(choice).ty;
                map[choice] = access(&mut builder, origins[choice], indices[choice], ty);
            }
        }
        let old_args = function.args(inst);
        map_args(&map, old_args, &mut args);
        let index_of = |value: Value| position(value).map_or(zero, |at| indices[at]);
        let passes_values = inst.op.effects().intersects(Effects::STRUCTURE | Effects::TERMINATES);
        let moves = moves_resource(builder.module, facts, function, inst);
        if passes_values || moves {
            for (arg, &old) in args.iter_mut().zip(old_args) {
                let ty = builder.module.type_of(function, old);
                if facts.holds_resource(builder.module, ty) {
                    let ty = index_type(builder.module, ty);
                    *arg = position(old).map_or_else(|| builder.zero(ty), |at| indices[at]);
                }
            }
        }
        let is_known = matches!(origins[at], Origin::From { .. });
        if is_known && moves {
            let mut choice = *inst;
            choice.ty = index_type(builder.module, inst.ty);
            indices[at] = copy(&mut builder, &choice, &args);
            waiting.extend((choice.ty == TypeId::U32).then_some(at));
            continue;
        }
        map[at] = copy(&mut builder, inst, &args);
        indices[at] = match inst.op {
            _ if !is_known => zero,
            Op::AccessChain => builder.convert(args[1], Scalar::U32),
            _ => index_of(old_args[0]),
        };
    }
    finish(builder, function, &map)
}

fn access(builder: &mut Builder<'_>, origin: Origin, mut index: Value, ty: TypeId) -> Value {
    let Origin::From { global, indexed, non_uniform } = origin else {
        return builder.undefined(ty);
    };
    let mut pointer = global.into();
    if indexed {
        if non_uniform {
            index = builder.with_flags(Flags::NON_UNIFORM, |it| it.apply(Op::Copy, &[index]));
        }
        pointer = builder.access(pointer, &[index]);
    }
    match builder.module.types[ty] {
        Type::Pointer(..) => builder.bitcast(pointer, ty),
        _ => builder.load(pointer),
    }
}
