//! Emits atomic operations and barriers for both languages' built-ins.

use wavec_ir::spirv::{MemorySemantics, Scope, StorageClass};
use wavec_ir::{Builder, Op, TypeId, Value, Values};

use super::image;
use crate::tree::Traits;

/// The scope that stands for the whole device. Under the Vulkan memory model `Device` itself
/// needs an optional feature.
pub fn device_scope(b: &Builder<'_>) -> Scope {
    if b.module.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }
}

/// Who an atomic operation is atomic for, and what it orders.
#[derive(Clone, Copy, Debug)]
pub struct Ordering {
    pub scope: Value,
    pub semantics: MemorySemantics,
    /// For a comparison that fails.
    pub unequal: MemorySemantics,
}

impl Ordering {
    /// Atomic for the whole device, and ordering nothing else.
    pub fn relaxed(b: &mut Builder<'_>) -> Ordering {
        let scope = b.u32(device_scope(b) as u32);
        Ordering { scope, semantics: MemorySemantics::empty(), unequal: MemorySemantics::empty() }
    }

    /// `operands` are in the source languages' order: for `AtomicCompareExchange` the value to
    /// compare with, then the new one. `traits` are the qualifiers of what `pointer` points to.
    pub fn emit(
        mut self,
        b: &mut Builder<'_>,
        op: Op,
        pointer: Value,
        traits: Traits,
        operands: &[Value],
    ) -> Value {
        if b.module.vulkan_memory_model && traits.contains(Traits::VOLATILE) {
            self.semantics |= MemorySemantics::VOLATILE;
            self.unequal |= MemorySemantics::VOLATILE;
        }
        let mut args = Values::from_slice(&[pointer, self.scope, b.u32(self.semantics.bits())]);
        if op == Op::AtomicCompareExchange {
            args.push(b.u32(self.unequal.bits()));
        }
        args.extend(operands.iter().rev().copied());
        let ty = if op == Op::AtomicStore { TypeId::VOID } else { b.pointee(pointer).1 };
        b.emit(op, ty, &args)
    }
}

/// A pointer to the first component of a storage image's texel, which only atomics can use.
pub fn texel_pointer(
    b: &mut Builder<'_>,
    resource: Value,
    coordinate: Value,
    sample: Option<Value>,
) -> Value {
    let texel = image::describe(b, resource).map_or(TypeId::U32, |it| TypeId::scalar(it.texel));
    let ty = b.module.types.pointer(StorageClass::Image, texel);
    let sample = sample.unwrap_or_else(|| b.u32(0));
    b.emit(Op::ImageTexelPointer, ty, &[resource, coordinate, sample])
}

/// Orders earlier and later accesses to these kinds of memory. With an `execution` scope it also
/// waits for the invocations of that scope.
pub fn barrier(
    b: &mut Builder<'_>,
    execution: Option<Scope>,
    memory: Scope,
    storage: MemorySemantics,
) -> Value {
    let semantics =
        if storage.is_empty() { storage } else { storage | MemorySemantics::ACQUIRE_RELEASE };
    let scopes = execution.into_iter().chain([memory]).map(|scope| scope as u32);
    let args: Values = scopes.chain([semantics.bits()]).map(|word| b.u32(word)).collect();
    let op = if execution.is_some() { Op::ControlBarrier } else { Op::MemoryBarrier };
    b.emit(op, TypeId::VOID, &args)
}
