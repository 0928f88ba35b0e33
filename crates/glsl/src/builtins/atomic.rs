//! Atomic functions, on memory and on texels.

use wavec_ir::Op::{self, *};
use wavec_ir::spirv::{ImageFormat, MemorySemantics};
use wavec_ir::{Builder, Effects, Scalar, Value};
use wavec_sema::builtin::Lowering::Whole;
use wavec_sema::check::{Formals, by_reference, by_value};
use wavec_sema::lower::atomic::{Ordering, texel_pointer};
use wavec_sema::lower::{Call, image::describe};
use wavec_sema::tree::{ExprId, Precision};
use wavec_sema::{Component, Shape, Ty};
use wavec_source::Code;

use super::barrier::{SCOPES, scope, semantics};
use super::site::{Arguments, Outcome, Site};
use super::{Form, family, image};
use crate::extension::Extension::*;
use crate::gate::Gate;
use crate::opaque::ImageClass;

const MEMORY: Gate =
    Gate::since(430, 310).or(&[GL_ARB_shader_storage_buffer_object, GL_ARB_compute_shader]);
const TEXELS: Gate =
    Gate::since(420, 320).or(&[GL_ARB_shader_image_load_store, GL_OES_shader_image_atomic]);

/// An expander is a plain function, so each operation gets its own.
macro_rules! atomic {
    ($op:ident, $target:ident) => {
        Atomic { op: $op, target: Target::$target, lower: |b, call| lower(b, call, $op) }
    };
}

family! {
    ENTRIES;
    "atomicAdd" "Adds to memory, and gives what was there."
        if MEMORY => atomic!(AtomicAdd, Memory);
    "atomicMin" "Keeps the smaller value in memory, and gives what was there."
        if MEMORY => atomic!(AtomicMin, Memory);
    "atomicMax" "Keeps the larger value in memory, and gives what was there."
        if MEMORY => atomic!(AtomicMax, Memory);
    "atomicAnd" "Applies `&=` to memory, and gives what was there."
        if MEMORY => atomic!(AtomicAnd, Memory);
    "atomicOr" "Applies `|=` to memory, and gives what was there."
        if MEMORY => atomic!(AtomicOr, Memory);
    "atomicXor" "Applies `^=` to memory, and gives what was there."
        if MEMORY => atomic!(AtomicXor, Memory);
    "atomicExchange" "Stores to memory, and gives what was there."
        if MEMORY => atomic!(AtomicExchange, Memory);
    "atomicCompSwap" "Stores the last value if memory equals the other, and gives what was there."
        if MEMORY => atomic!(AtomicCompareExchange, Memory);
    "atomicLoad" "Reads memory in one piece, with a scope and semantics."
        if SCOPES => atomic!(AtomicLoad, Memory);
    "atomicStore" "Writes memory in one piece, with a scope and semantics."
        if SCOPES => atomic!(AtomicStore, Memory);

    "imageAtomicAdd" "Adds to a texel, and gives what was there."
        if TEXELS => atomic!(AtomicAdd, Texel);
    "imageAtomicMin" "Keeps the smaller value in a texel, and gives what was there."
        if TEXELS => atomic!(AtomicMin, Texel);
    "imageAtomicMax" "Keeps the larger value in a texel, and gives what was there."
        if TEXELS => atomic!(AtomicMax, Texel);
    "imageAtomicAnd" "Applies `&=` to a texel, and gives what was there."
        if TEXELS => atomic!(AtomicAnd, Texel);
    "imageAtomicOr" "Applies `|=` to a texel, and gives what was there."
        if TEXELS => atomic!(AtomicOr, Texel);
    "imageAtomicXor" "Applies `^=` to a texel, and gives what was there."
        if TEXELS => atomic!(AtomicXor, Texel);
    "imageAtomicExchange" "Stores to a texel, and gives what was there."
        if TEXELS => atomic!(AtomicExchange, Texel);
    "imageAtomicCompSwap" "Stores the last value if a texel equals the other, and gives the old."
        if TEXELS => atomic!(AtomicCompareExchange, Texel);
    "imageAtomicLoad" "Reads a texel in one piece, with a scope and semantics."
        if SCOPES => atomic!(AtomicLoad, Texel);
    "imageAtomicStore" "Writes a texel in one piece, with a scope and semantics."
        if SCOPES => atomic!(AtomicStore, Texel);
}

/// It takes its target, its values, and optionally a scope and semantics. The lowering gets the
/// semantics as its detail, with those for a failed comparison in the high word.
struct Atomic {
    op: Op,
    target: Target,
    lower: wavec_sema::builtin::Expander,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Memory,
    Texel,
}

impl Form for Atomic {
    fn check(&self, site: &mut Site<'_, '_>) -> Option<ExprId> {
        let op = self.op;
        let (component, mut formals) = site.expect(self.target(site))?;
        let gate = site.expect(self.type_gate(component))?;
        let ty = Ty::scalar(component);
        formals.extend(std::iter::repeat_n(by_value(ty), value_count(op)));
        let scope_at = formals.len();
        let is_scoped = matches!(op, AtomicLoad | AtomicStore) || site.arguments.len() > scope_at;
        if is_scoped {
            let count = if op == AtomicCompareExchange { 5 } else { 3 };
            formals.extend(std::iter::repeat_n(by_value(Ty::INT), count));
        }
        site.fit(&formals)?;
        // The scoped forms come with their own 64-bit integer instances.
        if !(is_scoped && component.scalar().is_integer()) {
            site.require(gate, "of this type")?;
        }
        self.check_target(site, component)?;

        let result = if op == AtomicStore { Ty::VOID } else { ty };
        let mut outcome = Outcome::new(Whole(self.lower), result);
        (outcome.precision, outcome.effects) = (Some(Precision::High), Effects::UPDATES);
        let mut arguments = Arguments::from_slice(site.arguments);
        if is_scoped {
            site.require(SCOPES, "with a scope")?;
            scope(site, &mut arguments[scope_at])?;
            formals[scope_at] = by_value(Ty::UINT);
            outcome.detail = self.semantics(site, &arguments[scope_at + 1..])?;
            arguments.truncate(scope_at + 1);
        }
        site.finish(&formals, &arguments, outcome)
    }
}

impl Atomic {
    /// The type that the operation works on, and the parameters that say where.
    fn target(&self, site: &Site<'_, '_>) -> Option<(Component, Formals)> {
        let ty = site.ty(0);
        if self.target == Target::Memory {
            let numeric = ty.numeric().filter(|it| it.shape == Shape::Scalar)?;
            return Some((numeric.component, Formals::from_elem(by_reference(ty), 1)));
        }
        let image = site.checker.image_type(ty).filter(|it| it.class == ImageClass::Storage)?;
        let types = [ty, image::position_type(image)].into_iter();
        let types = types.chain(image.multisampled.then_some(Ty::INT));
        Some((image.texel, types.map(by_value).collect()))
    }

    /// Where the operation exists for this type, if anywhere.
    fn type_gate(&self, component: Component) -> Option<Gate> {
        use Component::*;
        let extension = match (component, self.op, self.target) {
            (I32 | U32, ..) | (I64 | U64, _, Target::Texel) => return Some(Gate::ALWAYS),
            (F32, AtomicExchange, Target::Texel) => return Some(Gate::ALWAYS),
            (I64 | U64, ..) => GL_EXT_shader_atomic_int64,
            (_, AtomicAnd | AtomicOr | AtomicXor | AtomicCompareExchange, _) => return None,
            (F16, ..) | (F32 | F64, AtomicMin | AtomicMax, _) => GL_EXT_shader_atomic_float2,
            (F32 | F64, ..) => GL_EXT_shader_atomic_float,
            _ => return None,
        };
        Some(Gate::extension(&[extension]))
    }

    fn check_target(&self, site: &mut Site<'_, '_>, component: Component) -> Option<()> {
        let target = site.arguments[0];
        if self.target == Target::Memory {
            site.require_shared_memory(target)?;
        } else if let Some(format) = site.checker.image_format(target)
            && let Some(message) = format_problem(site.name, format, component.scalar())
        {
            return site.refuse(target, message);
        }
        let effects = match self.op {
            AtomicLoad => Effects::READS,
            AtomicStore => Effects::WRITES,
            _ => Effects::UPDATES,
        };
        if self.op != AtomicLoad {
            site.checker.unlock_referent(target);
        }
        site.require_access(target, effects)
    }

    fn semantics(&self, site: &mut Site<'_, '_>, arguments: &[ExprId]) -> Option<u64> {
        let (first, second) = arguments.split_at(2);
        let equal = semantics(site, self.op, first)?;
        let mut unequal = MemorySemantics::empty();
        if let [_, last] = *second {
            // A comparison that fails only reads.
            unequal = semantics(site, AtomicLoad, second)?;
            let mut allowed = equal;
            if equal.contains(MemorySemantics::ACQUIRE_RELEASE) {
                allowed |= MemorySemantics::ACQUIRE;
            }
            if (equal ^ unequal).contains(MemorySemantics::VOLATILE) {
                return site.refuse(last, "both semantics must be volatile, or neither".into());
            } else if !allowed.contains(unequal) {
                let message = "a comparison that fails can't order more than one that succeeds";
                return site.refuse(last, message.into());
            }
        }
        Some(u64::from(unequal.bits()) << 32 | u64::from(equal.bits()))
    }
}

fn value_count(op: Op) -> usize {
    match op {
        AtomicLoad => 0,
        AtomicCompareExchange => 2,
        _ => 1,
    }
}

fn format_problem(name: &str, format: ImageFormat, texel: Scalar) -> Option<String> {
    let (needed, spelling) = match texel {
        Scalar::I32 => (ImageFormat::R32i, "r32i"),
        Scalar::U32 => (ImageFormat::R32ui, "r32ui"),
        Scalar::I64 => (ImageFormat::R64i, "r64i"),
        Scalar::U64 => (ImageFormat::R64ui, "r64ui"),
        _ => (ImageFormat::R32f, "r32f"),
    };
    (format != needed).then(|| format!("`{name}` needs this image to have the format `{spelling}`"))
}

fn lower(b: &mut Builder<'_>, call: &mut Call<'_>, op: Op) -> Value {
    let (mut pointer, mut rest) = (call.args[0], &call.args[1..]);
    if let Some(image) = describe(b, pointer) {
        // The format of a parameter is only known now.
        if let Some(message) = format_problem(call.name, image.format, image.texel) {
            call.diagnostics.error(Code::InvalidArgument, call.span, message);
        }
        pointer = texel_pointer(b, pointer, rest[0], image.multisampled.then(|| rest[1]));
        rest = &rest[1 + usize::from(image.multisampled)..];
    }
    let (values, scope) = rest.split_at(value_count(op));
    let ordering = match *scope {
        [scope] => Ordering {
            scope,
            semantics: MemorySemantics::from_bits_retain(call.detail as u32),
            unequal: MemorySemantics::from_bits_retain((call.detail >> 32) as u32),
        },
        _ => Ordering::relaxed(b),
    };
    ordering.emit(b, op, pointer, call.traits, values)
}
