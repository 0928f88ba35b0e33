//! Buffer references: access through them, their conversions and their arithmetic.

use wavec_ir::Op;
use wavec_ir::spirv::Decoration;
use wavec_sema::layout::Packing;
use wavec_sema::tree::{ExprId, ExprKind, Traits};
use wavec_sema::{Component, RecordId, Ty, TyKind};
use wavec_source::{Code, Span, with_stack};
use wavec_syntax::ast::BinaryOp;

use crate::Checker;
use crate::extension::Extension::*;
use crate::gate::Gate;

const ADDRESS: Ty = Ty::scalar(Component::U64);
const DISTANCE: Ty = Ty::scalar(Component::I64);
const SPLIT_ADDRESS: Ty = Ty::vector(Component::U32, 2);

impl Checker<'_> {
    /// The block that a reference points to.
    pub(crate) fn referent(&mut self, reference: ExprId, record: RecordId) -> ExprId {
        let span = self.sema.span(reference);
        self.sema.require_readable(reference);
        let block = self.sema.tree.types.intern(TyKind::Record(record));
        self.sema.deref(reference, block, Traits::empty(), span)
    }

    /// glslang lets a shader write `readonly` members through a reference, so shaders do. The
    /// member then stops promising that nothing writes it.
    pub(crate) fn unlock_referent(&mut self, target: ExprId) {
        let tree = &mut self.sema.tree;
        if !tree.exprs[target].traits.contains(Traits::READ_ONLY) {
            return;
        }
        let mut place = target;
        let (block, index) = loop {
            place = match tree.exprs[place].kind {
                ExprKind::Swizzle(_, swizzle) if swizzle.repeats() => return,
                ExprKind::Field(base, index)
                    if matches!(tree.exprs[base].kind, ExprKind::Deref(..)) =>
                {
                    break (tree.exprs[base].ty, index as usize);
                }
                ExprKind::Field(base, _)
                | ExprKind::Index(base, _)
                | ExprKind::Swizzle(base, _) => base,
                _ => return,
            };
        };
        let Some(record) = tree.types.record_id(block) else { return };
        let field = &mut tree.types[record].fields[index];
        if !field.traits.contains(Traits::READ_ONLY) {
            return;
        }
        field.decorations.retain(|it| it.kind != Decoration::NonWritable);
        let message = format!("`{}` is `readonly`, but is written here", field.name);
        tree.exprs[target].traits -= Traits::READ_ONLY;
        self.sema.diagnostics.warning(Code::NotAssignable, tree.exprs[target].span, message);
    }

    /// A constructor from or to a reference, if these types have one.
    pub(crate) fn convert_reference(
        &mut self,
        value: ExprId,
        to: Ty,
        span: Span,
    ) -> Option<ExprId> {
        let from = self.sema.ty(value);
        let is_reference = |ty| matches!(self.sema.kind(ty), TyKind::Reference(_));
        Some(match (is_reference(from), is_reference(to)) {
            (true, true) if self.sema.traits(value).contains(Traits::CONSTANT) => {
                let address = self.address_of(value, span);
                self.sema.op(Op::ConvertUToPtr, to, &[address], span)
            }
            (true, true) if from == to => self.as_value(value, span),
            (true, true) => self.sema.op(Op::Bitcast, to, &[value], span),
            (true, false) if to == ADDRESS => self.address_of(value, span),
            (false, true) if from == ADDRESS => self.sema.op(Op::ConvertUToPtr, to, &[value], span),
            (true, false) | (false, true) if [from, to].contains(&SPLIT_ADDRESS) => {
                let gate = const { Gate::extension(&[GL_EXT_buffer_reference_uvec2]) };
                self.require_feature(gate, "a reference as a `uvec2`", span);
                self.sema.op(Op::Bitcast, to, &[value], span)
            }
            _ => return None,
        })
    }

    /// SPIR-V has no constant pointers, so the address of a constant reference is found here.
    fn address_of(&mut self, reference: ExprId, span: Span) -> ExprId {
        match self.sema.tree.exprs[reference].kind {
            ExprKind::Op(Op::ConvertUToPtr, operands) => {
                self.as_value(self.sema.tree[operands][0], span)
            }
            ExprKind::Conditional(condition, yes, no) => {
                let [yes, no] = [yes, no].map(|it| with_stack(|| self.address_of(it, span)));
                self.sema.conditional(condition, yes, no, span)
            }
            _ => self.sema.op(Op::ConvertPtrToU, ADDRESS, &[reference], span),
        }
    }

    /// `reference + n`, `n + reference`, `reference - n` or `reference - reference`.
    pub(crate) fn reference_arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let (first, second) = (self.sema.ty(left), self.sema.ty(right));
        let (ty, op) = match op {
            BinaryOp::Add if first.is_integer_scalar() => (second, Op::Add),
            BinaryOp::Add if second.is_integer_scalar() => (first, Op::Add),
            BinaryOp::Subtract if second.is_integer_scalar() || first == second => (first, Op::Sub),
            _ => return None,
        };
        let TyKind::Reference(record) = self.sema.kind(ty) else { return None };
        let gate = const { Gate::extension(&[GL_EXT_buffer_reference2]) };
        self.require_feature(gate, "arithmetic on references", span);
        let Some(stride) = self.referent_stride(record) else {
            let message = format!("`{}` has no fixed size to step by", self.sema.type_name(ty));
            return Some(self.sema.error(Code::InvalidOperands, span, message));
        };
        let operands = [left, right].map(|operand| {
            if self.sema.ty(operand) == ty {
                return self.address_of(operand, span);
            }
            let count = self.sema.retype(operand, ADDRESS);
            let stride = self.sema.integer(stride, Component::U64, span);
            self.sema.op(Op::Mul, ADDRESS, &[count, stride], span)
        });
        let bytes = self.sema.op(op, ADDRESS, &operands, span);
        if first != second {
            return Some(self.sema.op(Op::ConvertUToPtr, ty, &[bytes], span));
        }
        let bytes = self.sema.retype(bytes, DISTANCE);
        let stride = self.sema.integer(stride, Component::I64, span);
        Some(self.sema.op(Op::Div, DISTANCE, &[bytes, stride], span))
    }

    /// The end of the block's last member, rounded up to the reference's alignment.
    fn referent_stride(&mut self, id: RecordId) -> Option<u64> {
        let record = &self.sema.tree.types[id];
        let (block, last) = (record.block?, record.fields.last()?.ty);
        if self.is_unsized(last) {
            return None;
        }
        let mut end = 0;
        self.sema.layouter().fields(id, Packing::from(block.rules?), |offset, layout| {
            end = end.max(u64::from(offset) + u64::from(layout.size));
        });
        Some(end.next_multiple_of(block.alignment.into()))
    }
}
