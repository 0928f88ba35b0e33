//! Implicit conversions, which depend on the version and the extensions.

use wavec_sema::tree::ExprId;
use wavec_sema::{Component, Ty};
use wavec_source::Code;

use crate::Checker;
use crate::extension::Extension::*;
use crate::extension::Extensions;

/// Any of these brings the conversions of all sized types.
const EXPLICIT_TYPES: Extensions = Extensions::NONE.with(&[
    GL_EXT_shader_explicit_arithmetic_types_int8,
    GL_EXT_shader_explicit_arithmetic_types_int16,
    GL_EXT_shader_explicit_arithmetic_types_int32,
    GL_EXT_shader_explicit_arithmetic_types_int64,
    GL_EXT_shader_explicit_arithmetic_types_float16,
    GL_EXT_shader_explicit_arithmetic_types_float32,
    GL_EXT_shader_explicit_arithmetic_types_float64,
]);

impl Checker<'_> {
    #[inline]
    pub(crate) fn convert_implicitly(&mut self, value: ExprId, to: Ty) -> ExprId {
        let from = self.sema.ty(value);
        if from == to {
            return value;
        }
        let span = self.sema.span(value);
        if from.is_error() || to.is_error() {
            return self.sema.poison(span);
        }
        if self.implicit_cost(from, to).is_some() {
            self.conversions += 1;
            return self.sema.retype(value, to);
        }
        let (from_name, to_name) = (self.type_text(from), self.type_text(to));
        let message = format!("expected `{to_name}`, found `{from_name}`");
        let error = self.sema.report(Code::TypeMismatch, span, message);
        if from.shape().is_some() && from.shape() == to.shape() {
            error.help(format!("convert it with `{to_name}(…)`"));
        }
        self.sema.poison(span)
    }

    pub(crate) fn type_text(&self, ty: Ty) -> String {
        self.sema.type_name(ty).to_string()
    }

    pub(crate) fn implicit_cost(&self, from: Ty, to: Ty) -> Option<u64> {
        use Component::*;
        if from == to {
            return Some(0);
        }
        let (from, to) = (from.numeric()?, to.numeric()?);
        let converts = from.shape == to.shape && self.converts(from.component, to.component);
        converts.then_some(match (from.component, to.component) {
            (I8 | U8 | I16 | U16, I32) | (F16 | BF16, F32) | (F32, F64) => 1,
            (_, F64) => 3,
            _ => 2,
        })
    }

    /// The component to which both of an operator's operands convert.
    #[inline]
    pub(crate) fn common_component(&self, left: Component, right: Component) -> Option<Component> {
        if left == right || self.converts(right, left) {
            Some(left)
        } else {
            self.converts(left, right).then_some(right)
        }
    }

    fn converts(&self, from: Component, to: Component) -> bool {
        use Component::*;
        let (source, target) = (from.scalar(), to.scalar());
        let keeps_values = match (source.is_integer(), target.is_integer()) {
            _ if from == Bool || to == Bool || to == BF16 => false,
            (true, true) if source.bits() == target.bits() => target.is_unsigned(),
            (true, true) | (false, false) => source.bits() < target.bits(),
            (true, false) => source.bits() <= target.bits(),
            (false, true) => false,
        };
        let has_explicit_types = self.extensions.intersects(EXPLICIT_TYPES);
        keeps_values
            && match (from, to) {
                _ if self.is_es() => {
                    has_explicit_types || self.has(GL_EXT_shader_implicit_conversions)
                }
                (I32, U32) => self.version.number >= 400 || self.has(GL_ARB_gpu_shader5),
                (BF16, _) => true,
                _ if has_explicit_types => true,
                (I8 | U8, _) | (U16, I32) | (U32, I64) => false,
                (I16 | U16, _) => self.has(GL_AMD_gpu_shader_int16),
                (F16, _) => self.has(GL_AMD_gpu_shader_half_float),
                _ => true,
            }
    }

    /// The value if `fits` holds for its type. `rule` says what was needed.
    pub(crate) fn require_type(
        &mut self,
        value: ExprId,
        fits: impl Fn(Ty) -> bool,
        rule: &str,
    ) -> ExprId {
        let ty = self.sema.ty(value);
        if fits(ty) || ty.is_error() {
            return value;
        }
        let message = format!("{rule}, not `{}`", self.sema.type_name(ty));
        self.sema.error(Code::TypeMismatch, self.sema.span(value), message)
    }
}
