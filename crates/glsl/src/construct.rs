//! Constructors and initializer lists.

use smallvec::SmallVec;
use wavec_ir::Op;
use wavec_sema::builtin::Lowering;
use wavec_sema::lower::image;
use wavec_sema::tree::{ExprId, ExprKind, Intrinsic, Traits};
use wavec_sema::{Component, Numeric, Rules, Shape, Ty, TyKind};
use wavec_source::{Code, Span, with_stack};
use wavec_syntax::ast;

use crate::Checker;
use crate::call::Arguments;
use crate::expression::PACK_420;
use crate::extension::Extension::*;
use crate::gate::Gate;
use crate::opaque::{CooperativeMatrix, ImageClass, ImageType, OpaqueType};

/// The name of the intrinsic that `sampler2D(texture, sampler)` and its like become.
pub(crate) const COMBINE: &str = "sampler";

impl Checker<'_> {
    pub(crate) fn construct(&mut self, ty: Ty, arguments: &[ExprId], span: Span) -> ExprId {
        if ty.is_error() || self.sema.any_error(arguments) {
            return self.sema.poison(span);
        }
        let result = match (self.sema.kind(ty), arguments) {
            (_, []) => None,
            (TyKind::Numeric(numeric), _)
                if arguments.iter().all(|&it| self.sema.ty(it).numeric().is_some()) =>
            {
                Some(self.construct_numeric(numeric, arguments, span))
            }
            (TyKind::Numeric(_) | TyKind::Reference(_), &[value]) => {
                self.convert_reference(value, ty, span)
            }
            (TyKind::Array { .. } | TyKind::Record(_), _) if !self.contains_handle(ty) => {
                Some(self.construct_from_parts(ty, arguments, span))
            }
            (TyKind::Opaque(_), _) => self.construct_opaque(ty, arguments, span),
            _ => None,
        };
        result.unwrap_or_else(|| {
            let types: Vec<_> =
                arguments.iter().map(|&it| self.type_text(self.sema.ty(it))).collect();
            let message =
                format!("`{}` can't be made from `({})`", self.type_text(ty), types.join(", "));
            self.sema.error(Code::InvalidConstructor, span, message)
        })
    }

    fn construct_numeric(&mut self, ty: Numeric, arguments: &[ExprId], span: Span) -> ExprId {
        let shape_of = |this: &Self, value| this.sema.ty(value).shape().unwrap_or(Shape::Scalar);
        if let &[value] = arguments {
            match (shape_of(self, value), ty.shape) {
                (from, to) if from == to => {
                    return self.sema.derive(ExprKind::Convert(value), ty.into(), &[value], span);
                }
                (Shape::Scalar, Shape::Vector(_)) => {
                    let value = self.sema.convert_components(value, ty.component);
                    return self.sema.derive(ExprKind::Splat(value), ty.into(), &[value], span);
                }
                (from @ (Shape::Scalar | Shape::Matrix { .. }), Shape::Matrix { count, size }) => {
                    return self.construct_matrix(ty.component, (count, size), value, from, span);
                }
                _ => {}
            }
        }
        let needed = usize::from(ty.shape.component_count());
        let counts = arguments.iter().map(|&it| usize::from(shape_of(self, it).component_count()));
        let (total, last) = counts.fold((0, 0), |(total, _), count| (total + count, count));
        let problem = if total < needed {
            format!("needs {needed} components, and gets {total}")
        } else if total - last >= needed {
            format!("has {needed} components, so its last argument would be unused")
        } else if ty.shape.is_matrix() && arguments.iter().any(|&it| shape_of(self, it).is_matrix())
        {
            "takes no other argument beside a matrix".into()
        } else {
            return self.sema.construct_numeric(ty, arguments, span);
        };
        let message = format!("`{}` {problem}", self.sema.type_name(ty.into()));
        self.sema.error(Code::InvalidConstructor, span, message)
    }

    /// A scalar goes on the diagonal. A matrix goes in the upper left of the identity.
    fn construct_matrix(
        &mut self,
        component: Component,
        (count, size): (u8, u8),
        value: ExprId,
        from: Shape,
        span: Span,
    ) -> ExprId {
        let sema = &mut self.sema;
        let ty = Numeric { component, shape: Shape::Matrix { count, size } };
        let value = sema.convert_components(value, component);
        let (columns, rows) = from.full_matrix().unwrap_or((0, 0));
        if columns >= count && rows >= size {
            return sema.truncate(value, ty.shape, span);
        }
        let value = sema.once(value);
        let zero = sema.number(0.0, component, span);
        let diagonal = if from.is_matrix() { sema.number(1.0, component, span) } else { value };
        let mut scalars = SmallVec::<[ExprId; 16]>::new();
        for (column, row) in (0..count).flat_map(|column| (0..size).map(move |row| (column, row))) {
            scalars.push(if column < columns && row < rows {
                let column = sema.part(value, column.into(), span);
                sema.part(column, row.into(), span)
            } else if column == row {
                diagonal
            } else {
                zero
            });
        }
        let matrix = sema.assemble(ty, &scalars, span);
        sema.sequence(&[value], matrix, span)
    }

    /// A composite from one argument for each direct part. They give any missing array lengths.
    fn construct_from_parts(&mut self, mut ty: Ty, parts: &[ExprId], span: Span) -> ExprId {
        if self.sema.any_error(parts) {
            return self.sema.poison(span);
        }
        if let Some((element, length)) = self.sema.tree.types.array(ty) {
            let element = self.with_lengths_of(element, self.sema.ty(parts[0]));
            let length =
                length.unwrap_or_else(|| self.sema.module.u32_constant(parts.len() as u32));
            ty = self.sema.array(element, Some(length));
        }
        let problem = match self.sema.tree.types.part_count(ty, &self.sema.module) {
            Some(count) if count as usize == parts.len() => {
                let convert = |(index, &part)| {
                    let ty = self.sema.tree.types.part(ty, index).unwrap_or(Ty::ERROR);
                    self.convert(part, ty)
                };
                let parts: Arguments = (0..).zip(parts).map(convert).collect();
                return self.sema.construct(ty, &parts, span);
            }
            Some(count) => format!("takes {count} values, not {}", parts.len()),
            None => "can't be made from a list of values".into(),
        };
        let message = format!("`{}` {problem}", self.sema.type_name(ty));
        self.sema.error(Code::InvalidConstructor, span, message)
    }

    fn construct_opaque(&mut self, ty: Ty, arguments: &[ExprId], span: Span) -> Option<ExprId> {
        let first = self.sema.ty(arguments[0]);
        let made = match (self.opaque(ty)?, arguments) {
            (OpaqueType::Image(combined), &[texture, sampler]) => {
                let expected = ImageType { class: ImageClass::Texture, shadow: false, ..combined };
                let fits = combined.class == ImageClass::Combined
                    && self.image_type(first) == Some(expected)
                    && matches!(
                        self.opaque(self.sema.ty(sampler)),
                        Some(OpaqueType::Sampler { .. })
                    );
                let lowering = Lowering::Whole(|b, call| match image::describe(b, call.args[0]) {
                    // A texel buffer is only ever fetched from.
                    Some(image) if image.dim == wavec_ir::spirv::Dim::DimBuffer => call.args[0],
                    _ => image::combined(b, call.args[0], Some(call.args[1])),
                });
                let intrinsic = fits.then_some(Intrinsic { name: COMBINE, lowering, detail: 0 })?;
                let made = self.sema.intrinsic(intrinsic, ty, arguments, span);
                self.sema.tree.exprs[made].precision = self.sema.tree.exprs[texture].precision;
                made
            }
            (OpaqueType::AccelerationStructure, [_])
                if first == Ty::scalar(Component::U64)
                    || first == Ty::vector(Component::U32, 2) =>
            {
                let lowering = Lowering::Whole(|b, call| {
                    let ty = b.module.types.intern(wavec_ir::Type::AccelerationStructure);
                    b.emit(Op::ConvertUToAccelerationStructureKHR, ty, call.args)
                });
                let intrinsic = Intrinsic { name: "accelerationStructureEXT", lowering, detail: 0 };
                self.sema.intrinsic(intrinsic, ty, arguments, span)
            }
            (OpaqueType::CooperativeMatrix(matrix), &[value]) => {
                if first.shape() == Some(Shape::Scalar) {
                    let value = self.sema.convert_components(value, matrix.component);
                    return Some(self.sema.construct(ty, &[value], span));
                }
                let from = self.cooperative_matrix(first)?;
                let fits = matrix == CooperativeMatrix { component: matrix.component, ..from };
                let value = fits.then(|| self.prepare_conversion(value, from, matrix.component))?;
                self.sema.derive(ExprKind::Convert(value), ty, &[value], span)
            }
            _ => return None,
        };
        self.sema.tree.exprs[made].traits -= Traits::CONSTANT;
        Some(made)
    }

    /// Makes the first step of a conversion for which SPIR-V has no single instruction.
    fn prepare_conversion(
        &mut self,
        matrix: ExprId,
        from: CooperativeMatrix,
        to: Component,
    ) -> ExprId {
        let (source, target) = (from.component.scalar(), to.scalar());
        let component = match (from.component, to) {
            (Component::F16, Component::BF16) | (Component::BF16, Component::F16) => Component::F32,
            _ if source.is_unsigned() && target.is_signed() => target.as_integer(false).into(),
            _ => return matrix,
        };
        let between = OpaqueType::CooperativeMatrix(CooperativeMatrix { component, ..from });
        let ty = self.opaque_type("coopmat".into(), between);
        self.sema.retype(matrix, ty)
    }

    /// The value of an initializer for `ty`, whose type also has the lengths that `ty` leaves out.
    pub(crate) fn initializer(&mut self, id: ast::ExprId, ty: Ty) -> ExprId {
        let expr = self.sema.ast.expr(id);
        let ast::ExprKind::InitializerList(items) = &expr.kind else {
            let value = self.expression(id);
            let ty = self.with_lengths_of(ty, self.sema.ty(value));
            return self.convert(value, ty);
        };
        let span = self.span(expr.range);
        if ty.is_error() {
            return self.sema.poison(span);
        }
        if items.is_empty() {
            return self.sema.error(Code::InvalidConstructor, span, "this list can't be empty");
        }
        self.require_feature(PACK_420, "an initializer list", span);
        let part = |(index, &item)| {
            let part = self.sema.tree.types.part(ty, index).unwrap_or(Ty::ERROR);
            with_stack(|| self.initializer(item, part))
        };
        let parts: Arguments = (0..).zip(items).map(part).collect();
        if self.sema.tree.types.part(ty, parts.len() as u32 - 1).is_none() {
            let message = format!("this list has too many values for `{}`", self.type_text(ty));
            return self.sema.error(Code::InvalidConstructor, span, message);
        }
        self.construct_from_parts(ty, &parts, span)
    }

    /// The zeros that `{}` stands for, if the initializer is that.
    pub(crate) fn null_initializer(&mut self, id: ast::ExprId, ty: Ty) -> Option<ExprId> {
        let expr = self.sema.ast.expr(id);
        if !matches!(&expr.kind, ast::ExprKind::InitializerList(items) if items.is_empty()) {
            return None;
        }
        let span = self.span(expr.range);
        self.require(const { Gate::extension(&[GL_EXT_null_initializer]) }, "{}", span);
        let ty = self.require_sized(ty, span);
        Some(if ty.is_error() { self.sema.poison(span) } else { self.sema.zero(ty, span) })
    }
}
