//! Vulkan's rules on what a variable may hold and which stage may use it. Both languages can
//! break them, some only once it is known what an entry point reaches.

use spirv::StorageClass::{self, *};
use spirv::{Capability, ExecutionMode, RayFlags};
use wavec_ir::{EntryPoint, Op, Operand, Scalar, Type, TypeId, Value};
use wavec_source::{Code, Stage};

use crate::emitter::Emitter;
use crate::global::holds_descriptors;

impl Emitter<'_> {
    /// Whether `test` holds for the type or for any element or member in it.
    fn holds(&self, mut ty: TypeId, test: fn(&Type) -> bool) -> bool {
        loop {
            match &self.module.types[ty] {
                found if test(found) => return true,
                &Type::Array { element, .. } => ty = element,
                &Type::Struct(id) => {
                    return self.module.types[id].members.iter().any(|it| self.holds(it.ty, test));
                }
                _ => return false,
            }
        }
    }

    pub(crate) fn check_contents(&mut self, class: StorageClass, held: TypeId) {
        let is_buffer = holds_descriptors(class) || class == ShaderRecordBufferKHR;
        if !is_buffer && self.holds(held, is_unsized) {
            self.error(Code::InvalidType, "only a buffer can hold an array with no length");
        }
        if !matches!(class, Input | Output) {
            return;
        }
        if self.holds(held, is_pointer) {
            let message = "a stage's input or output can't hold a buffer reference; pass a `uvec2`";
            self.error(Code::InvalidInterface, message);
        }
        let is_bfloat =
            |ty: &Type| matches!(ty, Type::Scalar(Scalar::BF16) | Type::Vector(Scalar::BF16, _));
        if self.holds(held, is_bfloat) {
            self.error(Code::InvalidInterface, "a stage's input or output can't hold a bfloat16");
        }
    }

    pub(crate) fn check_null(&mut self, ty: TypeId) {
        if self.holds(ty, is_pointer) {
            self.error(Code::Unsupported, "SPIR-V has no null constant of a pointer type");
        } else if self.holds(ty, is_unsized) {
            self.error(Code::InvalidType, "an array with no length has no value");
        }
    }

    pub(crate) fn check_stage(&mut self, class: StorageClass, stage: Stage) {
        use Stage::{Compute, Mesh, Task};
        let what = match class {
            Workgroup if !matches!(stage, Compute | Task | Mesh) => "shared memory",
            TaskPayloadWorkgroupEXT if !matches!(stage, Task | Mesh) => "a task payload",
            ShaderRecordBufferKHR if !stage.is_ray_tracing() => "a shader record",
            _ => return,
        };
        self.error(Code::WrongStage, format!("{what} isn't available in {stage} shaders"));
    }

    pub(crate) fn check_ray_operation(&mut self, op: Op, values: &[Value]) {
        let flags = match op {
            Op::TraceRayKHR => self.module.index_value(values[1]),
            Op::RayQueryInitializeKHR => self.module.index_value(values[2]),
            _ => None,
        };
        let flags = RayFlags::from_bits_retain(flags.unwrap_or(0));
        if flags.contains(RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT) {
            self.require(Capability::RayTracingOpacityMicromapEXT);
        }
        let reconverges = |entry: &EntryPoint| {
            entry.modes.iter().any(|it| it.mode == ExecutionMode::MaximallyReconvergesKHR)
        };
        if op != Op::RayQueryInitializeKHR && self.module.entry_points.iter().any(reconverges) {
            let message = "this regroups waves, which maximal reconvergence doesn't allow";
            self.error(Code::InvalidOption, message);
        }
    }

    pub(crate) fn check_mesh_counts(&mut self, counts: &[Value]) {
        let module = self.module;
        let limits = [
            (ExecutionMode::OutputVertices, "vertices"),
            (ExecutionMode::OutputPrimitivesEXT, "primitives"),
        ];
        for (&count, (mode, what)) in counts.iter().zip(limits) {
            let modes = module.entry_points.iter().flat_map(|entry| &entry.modes);
            let declared = modes.filter_map(|it| match *it.operands {
                [Operand::Literal(most)] if it.mode == mode => Some(most),
                _ => None,
            });
            if let (Some(count), Some(most)) = (module.index_value(count), declared.max())
                && count > most
            {
                let message = format!("this sets {count} {what}, but the shader declares {most}");
                self.error(Code::InvalidArgument, message);
            }
        }
    }

    pub(crate) fn check_output_read(&mut self) {
        if self.module.entry_points.iter().all(|it| it.stage == Stage::Mesh)
            && !self.module.capabilities.contains(&Capability::MeshShadingNV)
        {
            self.error(Code::NotReadable, "a mesh shader can't read its outputs");
        }
    }
}

fn is_pointer(ty: &Type) -> bool {
    matches!(ty, Type::Pointer(..))
}

fn is_unsized(ty: &Type) -> bool {
    matches!(ty, Type::Array { length: None, .. })
}
