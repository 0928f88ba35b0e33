//! Writes entry points with their interfaces and execution modes.

use spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode as Mode, ExecutionModel, Op as Opcode,
    StorageClass, Word,
};
use wavec_ir::{ConstId, ConstantKind, EntryPoint, GlobalId, Scalar, TypeId};
use wavec_source::{Code, Id, Loc, SpirvVersion, Stage, VulkanVersion};

use crate::decoration::{builtin_of, has_ids};
use crate::emitter::Emitter;
use crate::writer::{Section, Words, with_string};

impl Emitter<'_> {
    pub(crate) fn write_entry_point(&mut self, index: usize, entry: &EntryPoint) {
        let first = self.module.functions[entry.function].insts.values().next();
        let entry_loc = first.map_or(Loc::NONE, |inst| inst.loc);
        self.out.loc = entry_loc;
        let model = self.execution_model(entry.stage);
        self.require_operand(model);
        if entry.stage.is_ray_tracing() && !self.out.needs.has(Capability::RayTracingNV) {
            self.require(Capability::RayTracingKHR);
        }
        let function = self.function_id(entry.function);
        let (used, accessed) = self.functions.reach(entry.function);

        let mut operands = with_string(&[model as Word, function], entry.name.as_str());
        let (first, mut taken) = (operands.len(), Vec::new());
        for (global, loc) in used.into_iter().chain(entry.kept.iter().map(|&it| (it, entry_loc))) {
            self.out.loc = loc;
            if self.globals[global.index()].listed_by.replace(index) != Some(index) {
                self.take_sole_place(global, &mut taken);
                let id = self.add_to_interface(global, entry.stage);
                // The views of a heap share one variable.
                let is_view = self.module.globals[global].heap().is_some();
                operands.extend(id.filter(|id| !is_view || !operands[first..].contains(id)));
            }
        }
        self.out.loc = entry_loc;
        self.out.write(Section::EntryPoints, Opcode::EntryPoint, &operands);

        let mut implied = Vec::new();
        if entry.stage == Stage::Fragment {
            implied.push(Mode::OriginUpperLeft);
        }
        for builtin in accessed {
            match (builtin, entry.stage) {
                (BuiltIn::FragDepth, _) => implied.push(Mode::DepthReplacing),
                (BuiltIn::FragStencilRefEXT, _) => implied.push(Mode::StencilRefReplacingEXT),
                (BuiltIn::ClipDistance | BuiltIn::CullDistance, _) => self.require_operand(builtin),
                (BuiltIn::PointSize, Stage::Geometry) => {
                    self.require(Capability::GeometryPointSize)
                }
                (BuiltIn::PointSize, Stage::TessControl | Stage::TessEvaluation) => {
                    self.require(Capability::TessellationPointSize);
                }
                _ => {}
            }
        }
        self.write_modes(entry, function, implied);
    }

    /// An entry point has at most one variable in each of some classes.
    fn take_sole_place(&mut self, global: GlobalId, taken: &mut Vec<StorageClass>) {
        let (class, _) = self.held_by(&self.module.globals[global]);
        let what = match class {
            StorageClass::HitAttributeKHR => "type of hit attributes",
            StorageClass::TaskPayloadWorkgroupEXT => "task payload",
            _ => return,
        };
        if taken.contains(&class) {
            self.error(Code::InvalidInterface, format!("a shader can have only one {what}"));
        }
        taken.push(class);
    }

    fn execution_model(&self, stage: Stage) -> ExecutionModel {
        let nv_mesh = self.module.capabilities.contains(&Capability::MeshShadingNV);
        match stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::TessControl => ExecutionModel::TessellationControl,
            Stage::TessEvaluation => ExecutionModel::TessellationEvaluation,
            Stage::Geometry => ExecutionModel::Geometry,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
            Stage::Task if nv_mesh => ExecutionModel::TaskNV,
            Stage::Mesh if nv_mesh => ExecutionModel::MeshNV,
            Stage::Task => ExecutionModel::TaskEXT,
            Stage::Mesh => ExecutionModel::MeshEXT,
            Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
            Stage::Intersection => ExecutionModel::IntersectionKHR,
            Stage::AnyHit => ExecutionModel::AnyHitKHR,
            Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
            Stage::Miss => ExecutionModel::MissKHR,
            Stage::Callable => ExecutionModel::CallableKHR,
        }
    }

    /// Declares a variable for a stage, and returns its id if `OpEntryPoint` lists it.
    fn add_to_interface(&mut self, global: GlobalId, stage: Stage) -> Option<Word> {
        let slot = self.global(global);
        let variable = &self.module.globals[global];
        let (class, held) = self.held_by(variable);
        self.check_stage(class, stage);
        let element = self.element_type(held);
        let builtin = variable.builtin();
        if let Some(builtin) = builtin {
            self.require_builtin(builtin, stage);
        }
        if !matches!(class, StorageClass::Input | StorageClass::Output) {
            return (self.version >= SpirvVersion::V1_4).then_some(slot.id);
        }
        let members = self.as_struct(element).into_iter().flat_map(|record| &record.members);
        for builtin in members.filter_map(|member| builtin_of(&member.decorations)) {
            self.require_builtin(builtin, stage);
        }
        let is_integer = element.shape().is_some_and(|(scalar, _)| scalar.is_integer());
        let is_fragment_input = stage == Stage::Fragment && class == StorageClass::Input;
        if builtin.is_some() && is_fragment_input && is_integer && !slot.flat {
            self.globals[global.index()].flat = true;
            self.decorate(slot.id, Decoration::Flat);
        }
        Some(slot.id)
    }

    /// What a stage needs to declare a built-in.
    fn require_builtin(&mut self, builtin: BuiltIn, stage: Stage) {
        let before_geometry =
            matches!(stage, Stage::Vertex | Stage::TessControl | Stage::TessEvaluation);
        let capability = match builtin {
            // These are members of `gl_PerVertex`, and only cost when they are accessed.
            BuiltIn::ClipDistance | BuiltIn::CullDistance => return,
            // Ray tracing's capability would satisfy the grammar, but not Vulkan.
            BuiltIn::PrimitiveId
                if stage == Stage::Fragment
                    && self.module.entry_points.iter().any(|it| it.stage.is_ray_tracing()) =>
            {
                Capability::Geometry
            }
            BuiltIn::Layer | BuiltIn::ViewportIndex if stage == Stage::Mesh => return,
            BuiltIn::Layer | BuiltIn::ViewportIndex
                if before_geometry && self.version < SpirvVersion::V1_5 =>
            {
                Capability::ShaderViewportIndexLayerEXT
            }
            BuiltIn::Layer if before_geometry => Capability::ShaderLayer,
            BuiltIn::ViewportIndex if before_geometry => Capability::ShaderViewportIndex,
            BuiltIn::ViewportIndex => Capability::MultiViewport,
            _ => return self.require_operand(builtin),
        };
        self.require(capability);
    }

    fn write_modes(&mut self, entry: &EntryPoint, function: Word, mut implied: Vec<Mode>) {
        implied.sort_unstable();
        implied.dedup();
        let is_given = |mode| entry.modes.iter().any(|given| given.mode == mode);
        for mode in implied.into_iter().filter(|&mode| !is_given(mode)) {
            self.write_mode(function, mode, &[], false);
        }
        match entry.workgroup_size {
            Some(size) => self.write_workgroup_size(function, size),
            None if !entry.stage.has_workgroups() => {}
            None if is_given(Mode::LocalSize) || is_given(Mode::LocalSizeId) => {}
            None => self.write_mode(function, Mode::LocalSize, &[1, 1, 1], false),
        }
        for (index, mode) in entry.modes.iter().enumerate() {
            if !entry.modes[..index].contains(mode) {
                let words = self.operand_words(&mode.operands);
                self.write_mode(function, mode.mode, &words, has_ids(&mode.operands));
            }
        }
    }

    fn write_mode(&mut self, function: Word, mode: Mode, operands: &[Word], are_ids: bool) {
        self.require_operand(mode);
        if mode == Mode::SubgroupUniformControlFlowKHR {
            self.require_version("subgroup-uniform control flow", SpirvVersion::V1_3);
        }
        if are_ids {
            self.require_version(&format!("`{mode:?}`"), SpirvVersion::V1_2);
        }
        let mut words = Words::from_slice(&[function, mode as Word]);
        words.extend_from_slice(operands);
        let opcode = if are_ids { Opcode::ExecutionModeId } else { Opcode::ExecutionMode };
        self.out.write(Section::ExecutionModes, opcode, &words);
    }

    fn write_workgroup_size(&mut self, function: Word, size: [ConstId; 3]) {
        let module = self.module;
        let defaults = size.map(|extent| match module[extent].kind {
            ConstantKind::Scalar(bits) | ConstantKind::Specialization { default: bits, .. } => {
                bits as Word
            }
            _ => 1,
        });
        if !size.iter().any(|&extent| module.is_specialized(extent)) {
            return self.write_mode(function, Mode::LocalSize, &defaults, false);
        }
        let extents = size.map(|extent| {
            let extent = self.constant(extent);
            self.as_constant(|emitter| emitter.convert(extent, TypeId::U32)).id
        });
        if module.target.vulkan >= VulkanVersion::V1_3 && self.version >= SpirvVersion::V1_2 {
            return self.write_mode(function, Mode::LocalSizeId, &extents, true);
        }
        // The built-in constant would set the size of every entry point.
        if module.entry_points.iter().filter(|entry| entry.stage.has_workgroups()).count() > 1 {
            let message = "a specialized workgroup size beside other entry points needs Vulkan 1.3";
            self.error(Code::NeedsTarget, message);
        }
        self.write_mode(function, Mode::LocalSize, &defaults, false);
        let ty = Some(self.type_id(TypeId::vector(Scalar::U32, 3)));
        let id =
            self.out.define(Section::Declarations, Opcode::SpecConstantComposite, ty, &extents);
        self.decorate_with(id, None, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as Word]);
    }
}
