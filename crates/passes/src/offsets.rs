//! Marks the texel offsets that have become constants as such.
//!
//! Vulkan only takes other offsets in gathers, while HLSL lets one come from a parameter or from
//! the counter of an unrolled loop.

use wavec_ir::spirv::ImageOperands;
use wavec_ir::{Function, Inst, Op, Value, ValueKind};
use wavec_source::Loc;

/// The index and value of an image operation's mask, if that has `Offset`.
fn mask_with_offset(op: Op, args: &[Value]) -> Option<(usize, ImageOperands)> {
    // Of the operations that are named like SPIR-V's, only those on images take such a literal.
    op.direct_opcode()?;
    let mask = args.iter().enumerate().find_map(|(index, arg)| match arg.kind() {
        ValueKind::Literal(bits) => Some((index, ImageOperands::from_bits_retain(bits))),
        _ => None,
    });
    mask.filter(|(_, mask)| mask.contains(ImageOperands::OFFSET))
}

/// Where there is an offset that is only legal once it is constant.
pub(crate) fn first_illegal(function: &Function) -> Option<Loc> {
    use Op::*;
    let is_gather = |inst: &Inst| {
        matches!(inst.op, ImageGather | ImageDrefGather | ImageSparseGather | ImageSparseDrefGather)
    };
    let mut insts = function.insts.values();
    let has_offset = |inst: &Inst| mask_with_offset(inst.op, function.args(inst)).is_some();
    insts.find(|inst| has_offset(inst) && !is_gather(inst)).map(|inst| inst.loc)
}

#[inline]
pub(crate) fn mark_constant(op: Op, args: &mut [Value]) {
    let Some((index, mask)) = mask_with_offset(op, args) else { return };
    let earlier = mask & (ImageOperands::BIAS | ImageOperands::LOD);
    let gradients = if mask.contains(ImageOperands::GRAD) { 2 } else { 0 };
    let offset = args.get(index + 1 + earlier.bits().count_ones() as usize + gradients);
    if offset.is_some_and(|offset| offset.as_constant().is_some()) {
        let mask = (mask - ImageOperands::OFFSET) | ImageOperands::CONST_OFFSET;
        args[index] = Value::literal(mask.bits());
    }
}
