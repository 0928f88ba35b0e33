//! Removes the casts of pointers to descriptors.
//!
//! A variable may say more than its type does: an image's format, or that it is combined with a
//! sampler. Lowering casts such a pointer to store it, and once the optimiser has brought the cast
//! to its uses, those can read the variable as what it is.

use wavec_ir::{Builder, Function, Module, Op, Type, Value};

use crate::body::{Body, NO_VALUE, copy, finish, map_args, mapped};
use crate::facts::Facts;

pub(crate) fn any(module: &Module, facts: &Facts, function: &Function) -> bool {
    function.insts.values().any(|it| it.op == Op::Bitcast && facts.holds_resource(module, it.ty))
}

pub(crate) fn bypass(module: &mut Module, facts: &Facts, function: &Function) -> Function {
    let mut builder = Builder::new(module, function.emptied());
    let mut map = vec![NO_VALUE; function.insts.len()];
    let mut args = Vec::new();
    for (at, inst) in function.insts.values().enumerate() {
        let old_args = function.args(inst);
        map_args(&map, old_args, &mut args);
        (builder.loc, builder.flags) = (inst.loc, inst.flags);
        let uncast =
            |pointer: Value| Some(mapped(&map, function.made_by(Op::Bitcast, pointer)?[0]));
        let is_image = matches!(builder.module.types[inst.ty], Type::Image(_));
        let bypassed = match inst.op {
            Op::Load if is_image => uncast(old_args[0]).map(|it| load_image(&mut builder, it)),
            Op::ImageTexelPointer => {
                args[0] = uncast(old_args[0]).unwrap_or(args[0]);
                None
            }
            Op::SampledImage => {
                let sampler = function.made_by(Op::Load, old_args[1]).and_then(|it| uncast(it[0]));
                Some(combine(&mut builder, [args[0], args[1]], sampler.is_some()))
            }
            Op::Copy if facts.holds_resource(builder.module, inst.ty) => {
                Some(builder.apply(Op::Copy, &args))
            }
            _ => None,
        };
        map[at] = bypassed.unwrap_or_else(|| copy(&mut builder, inst, &args));
    }
    finish(builder, function, &map)
}

fn load_image(builder: &mut Builder<'_>, pointer: Value) -> Value {
    let loaded = builder.load(pointer);
    match builder.module.types[builder.type_of(loaded)] {
        Type::SampledImage(image) => builder.emit(Op::Image, image, &[loaded]),
        _ => loaded,
    }
}

/// A sampler that was cast stands for the one that its image is combined with.
fn combine(builder: &mut Builder<'_>, parts: [Value; 2], is_cast: bool) -> Value {
    if let Some(&[combined]) = builder.function.made_by(Op::Image, parts[0]).filter(|_| is_cast) {
        return combined;
    }
    let ty = builder.module.types.intern(Type::SampledImage(builder.type_of(parts[0])));
    builder.emit(Op::SampledImage, ty, &parts)
}
