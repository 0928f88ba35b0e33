//! The extensions that wavec supports.

use wavec_sema::builtin::NameIndex;

/// As a least version: no version has it.
pub(crate) const NEVER: u16 = u16::MAX;

pub(crate) struct Description {
    pub(crate) extension: Extension,
    pub(crate) name: &'static str,
    /// The least desktop and ES versions that have the extension.
    pub(crate) desktop: u16,
    pub(crate) es: u16,
    /// What is enabled and disabled with it.
    pub(crate) implied: &'static [Extension],
}

impl Description {
    /// Shaders test these macros to choose their code, so wavec defines none that glslang doesn't.
    pub(crate) fn has_macro(&self, is_es: bool) -> bool {
        use Extension::*;
        match self.extension {
            GL_ARB_arrays_of_arrays
            | GL_ARB_cull_distance
            | GL_ARB_shader_clock
            | GL_ARB_shader_viewport_layer_array
            | GL_ARB_shading_language_include
            | GL_ARB_texture_query_levels
            | GL_EXT_clip_cull_distance
            | GL_EXT_expect_assume
            | GL_EXT_nontemporal_keyword
            | GL_EXT_texture_query_lod
            | GL_EXT_texture_shadow_lod
            | GL_KHR_memory_scope_semantics
            | GL_KHR_shader_subgroup_rotate
            | GL_KHR_vulkan_glsl => false,
            GL_EXT_device_group
            | GL_EXT_fragment_shading_rate
            | GL_EXT_maximal_reconvergence
            | GL_EXT_multiview
            | GL_EXT_null_initializer
            | GL_EXT_shader_integer_mix
            | GL_EXT_shader_non_constant_global_initializers
            | GL_EXT_subgroup_uniform_control_flow
            | GL_EXT_terminate_invocation
            | GL_EXT_texture_offset_non_const
            | GL_GOOGLE_cpp_style_line_directive
            | GL_GOOGLE_include_directive
            | GL_KHR_blend_equation_advanced => true,
            _ => (self.desktop == NEVER) == is_es,
        }
    }
}

macro_rules! extensions {
    ($($name:ident: $desktop:expr, $es:expr $(=> $($implied:ident),+)?;)*) => {
        #[allow(non_camel_case_types, reason = "they are named as in a shader")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Extension {
            $($name,)*
        }

        pub(crate) static EXTENSIONS: &[Description] = &[$(Description {
            extension: Extension::$name,
            name: stringify!($name),
            desktop: $desktop,
            es: $es,
            implied: &[$($(Extension::$implied),+)?],
        },)*];

        static INDEX: NameIndex<512> = NameIndex::new(&[$(stringify!($name)),*]);
    };
}

extensions! {
    GL_AMD_gpu_shader_half_float: 140, NEVER;
    GL_AMD_gpu_shader_int16: 140, NEVER;
    GL_AMD_shader_ballot: 140, NEVER;
    GL_AMD_shader_trinary_minmax: 140, NEVER;
    GL_ANDROID_extension_pack_es31a: NEVER, 310 =>
        GL_KHR_blend_equation_advanced,
        GL_OES_sample_variables,
        GL_OES_shader_image_atomic,
        GL_OES_shader_multisample_interpolation,
        GL_OES_texture_storage_multisample_2d_array,
        GL_EXT_geometry_shader,
        GL_EXT_gpu_shader5,
        GL_EXT_primitive_bounding_box,
        GL_EXT_shader_io_blocks,
        GL_EXT_tessellation_shader,
        GL_EXT_texture_buffer,
        GL_EXT_texture_cube_map_array;
    GL_ARB_arrays_of_arrays: 140, NEVER;
    GL_ARB_compute_shader: 140, NEVER;
    GL_ARB_conservative_depth: 140, NEVER;
    GL_ARB_cull_distance: 140, NEVER;
    GL_ARB_derivative_control: 140, NEVER;
    GL_ARB_draw_instanced: 140, NEVER;
    GL_ARB_enhanced_layouts: 140, NEVER;
    GL_ARB_explicit_attrib_location: 140, NEVER;
    GL_ARB_explicit_uniform_location: 140, NEVER;
    GL_ARB_fragment_coord_conventions: 140, NEVER;
    GL_ARB_fragment_shader_interlock: 140, NEVER;
    GL_ARB_gpu_shader5: 140, NEVER;
    GL_ARB_gpu_shader_fp64: 140, NEVER;
    GL_ARB_gpu_shader_int64: 140, NEVER;
    GL_ARB_post_depth_coverage: 140, NEVER;
    GL_ARB_sample_shading: 140, NEVER;
    GL_ARB_separate_shader_objects: 140, NEVER;
    GL_ARB_shader_ballot: 140, NEVER;
    GL_ARB_shader_bit_encoding: 140, NEVER;
    GL_ARB_shader_clock: 140, NEVER;
    GL_ARB_shader_draw_parameters: 140, NEVER;
    GL_ARB_shader_group_vote: 140, NEVER;
    GL_ARB_shader_image_load_store: 140, NEVER;
    GL_ARB_shader_image_size: 140, NEVER;
    GL_ARB_shader_stencil_export: 140, NEVER;
    GL_ARB_shader_storage_buffer_object: 140, NEVER;
    GL_ARB_shader_texture_image_samples: 140, NEVER;
    GL_ARB_shader_texture_lod: 140, NEVER;
    GL_ARB_shader_viewport_layer_array: 140, NEVER;
    GL_ARB_shading_language_420pack: 140, NEVER;
    GL_ARB_shading_language_include: 140, NEVER;
    GL_ARB_shading_language_packing: 140, NEVER;
    GL_ARB_sparse_texture2: 140, NEVER;
    GL_ARB_sparse_texture_clamp: 140, NEVER;
    GL_ARB_tessellation_shader: 140, NEVER;
    GL_ARB_texture_cube_map_array: 140, NEVER;
    GL_ARB_texture_gather: 140, NEVER;
    GL_ARB_texture_multisample: 140, NEVER;
    GL_ARB_texture_query_levels: 140, NEVER;
    GL_ARB_texture_query_lod: 140, NEVER;
    GL_ARB_texture_rectangle: 140, NEVER;
    GL_ARB_uniform_buffer_object: 140, NEVER;
    GL_ARB_vertex_attrib_64bit: 140, NEVER;
    GL_ARB_viewport_array: 140, NEVER;
    GL_EXT_bfloat16: 140, 310;
    GL_EXT_blend_func_extended: NEVER, 310;
    GL_EXT_buffer_reference: 140, 310;
    GL_EXT_buffer_reference2: 140, 310 => GL_EXT_buffer_reference;
    GL_EXT_buffer_reference_uvec2: 140, 310 => GL_EXT_buffer_reference;
    GL_EXT_clip_cull_distance: NEVER, 310;
    GL_EXT_conservative_depth: NEVER, 310;
    GL_EXT_control_flow_attributes: 140, 310;
    GL_EXT_control_flow_attributes2: 140, 310 => GL_EXT_control_flow_attributes;
    GL_EXT_debug_printf: 140, 310;
    GL_EXT_demote_to_helper_invocation: 140, 310;
    GL_EXT_descriptor_heap: 140, 310;
    GL_EXT_device_group: 140, 310;
    GL_EXT_expect_assume: 140, 310;
    GL_EXT_frag_depth: NEVER, 310;
    GL_EXT_fragment_invocation_density: 140, 310;
    GL_EXT_fragment_shader_barycentric: 140, 310;
    GL_EXT_fragment_shading_rate: 140, 310;
    GL_EXT_function_control_attributes: 140, 310;
    GL_EXT_geometry_point_size: NEVER, 310;
    GL_EXT_geometry_shader: NEVER, 310 => GL_EXT_shader_io_blocks;
    GL_EXT_gpu_shader5: NEVER, 310;
    GL_EXT_integer_dot_product: 140, 310;
    GL_EXT_maximal_reconvergence: 140, 310;
    GL_EXT_mesh_shader: 450, 320;
    GL_EXT_multiview: 140, 310;
    GL_EXT_nontemporal_keyword: 140, 310;
    GL_EXT_nonuniform_qualifier: 140, 310;
    GL_EXT_null_initializer: 140, 310;
    GL_EXT_opacity_micromap: 140, NEVER;
    GL_EXT_optional_input_attachment_index: 140, 310;
    GL_EXT_post_depth_coverage: 140, 310;
    GL_EXT_primitive_bounding_box: NEVER, 310;
    GL_EXT_ray_cull_mask: 140, NEVER;
    GL_EXT_ray_flags_primitive_culling: 140, NEVER;
    GL_EXT_ray_query: 140, NEVER;
    GL_EXT_ray_tracing: 140, NEVER;
    GL_EXT_ray_tracing_position_fetch: 140, NEVER;
    GL_EXT_samplerless_texture_functions: 140, 310;
    GL_EXT_scalar_block_layout: 140, 310;
    GL_EXT_shader_16bit_storage: 140, 310;
    GL_EXT_shader_8bit_storage: 140, 310;
    GL_EXT_shader_atomic_float: 140, 310;
    GL_EXT_shader_atomic_float2: 140, 310;
    GL_EXT_shader_atomic_int64: 140, 310;
    GL_EXT_shader_explicit_arithmetic_types: 140, 310 =>
        GL_EXT_shader_explicit_arithmetic_types_float16,
        GL_EXT_shader_explicit_arithmetic_types_float32,
        GL_EXT_shader_explicit_arithmetic_types_float64,
        GL_EXT_shader_explicit_arithmetic_types_int8,
        GL_EXT_shader_explicit_arithmetic_types_int16,
        GL_EXT_shader_explicit_arithmetic_types_int32,
        GL_EXT_shader_explicit_arithmetic_types_int64;
    GL_EXT_shader_explicit_arithmetic_types_float16: 140, 310;
    GL_EXT_shader_explicit_arithmetic_types_float32: 140, 310;
    GL_EXT_shader_explicit_arithmetic_types_float64: 140, 310;
    GL_EXT_shader_explicit_arithmetic_types_int16: 140, 310;
    GL_EXT_shader_explicit_arithmetic_types_int32: 140, 310;
    GL_EXT_shader_explicit_arithmetic_types_int64: 140, 310;
    GL_EXT_shader_explicit_arithmetic_types_int8: 140, 310;
    GL_EXT_shader_image_int64: 140, 310;
    GL_EXT_shader_image_load_formatted: 140, 310;
    GL_EXT_shader_implicit_conversions: NEVER, 310;
    GL_EXT_shader_integer_mix: 140, 310;
    GL_EXT_shader_io_blocks: NEVER, 310;
    GL_EXT_shader_non_constant_global_initializers: 140, 310;
    GL_EXT_shader_quad_control: 140, 310;
    GL_EXT_shader_realtime_clock: 140, 310;
    GL_EXT_shader_subgroup_extended_types_float16: 140, 310 =>
        GL_EXT_shader_explicit_arithmetic_types_float16;
    GL_EXT_shader_subgroup_extended_types_int16: 140, 310 =>
        GL_EXT_shader_explicit_arithmetic_types_int16;
    GL_EXT_shader_subgroup_extended_types_int64: 140, 310 =>
        GL_EXT_shader_explicit_arithmetic_types_int64;
    GL_EXT_shader_subgroup_extended_types_int8: 140, 310 =>
        GL_EXT_shader_explicit_arithmetic_types_int8;
    GL_EXT_shared_memory_block: 140, 310;
    GL_EXT_spec_constant_composites: 140, 310;
    GL_EXT_spirv_intrinsics: 140, 310;
    GL_EXT_subgroup_uniform_control_flow: 140, 310;
    GL_EXT_terminate_invocation: 140, 310;
    GL_EXT_tessellation_point_size: NEVER, 310;
    GL_EXT_tessellation_shader: NEVER, 310 => GL_EXT_shader_io_blocks;
    GL_EXT_texture_buffer: NEVER, 310;
    GL_EXT_texture_cube_map_array: NEVER, 310;
    GL_EXT_texture_offset_non_const: 140, 310;
    GL_EXT_texture_query_lod: NEVER, 310;
    GL_EXT_texture_shadow_lod: 140, 310;
    GL_EXT_uniform_buffer_unsized_array: 140, 310;
    GL_GOOGLE_cpp_style_line_directive: 140, 310;
    GL_GOOGLE_include_directive: 140, 310 => GL_GOOGLE_cpp_style_line_directive;
    GL_KHR_blend_equation_advanced: 140, 310;
    GL_KHR_compute_shader_derivatives: 140, 310;
    GL_KHR_cooperative_matrix: 140, 310;
    GL_KHR_memory_scope_semantics: 140, 310;
    GL_KHR_shader_subgroup_arithmetic: 140, 310 => GL_KHR_shader_subgroup_basic;
    GL_KHR_shader_subgroup_ballot: 140, 310 => GL_KHR_shader_subgroup_basic;
    GL_KHR_shader_subgroup_basic: 140, 310;
    GL_KHR_shader_subgroup_clustered: 140, 310 => GL_KHR_shader_subgroup_basic;
    GL_KHR_shader_subgroup_quad: 140, 310 => GL_KHR_shader_subgroup_basic;
    GL_KHR_shader_subgroup_rotate: 140, 310 => GL_KHR_shader_subgroup_basic;
    GL_KHR_shader_subgroup_shuffle: 140, 310 => GL_KHR_shader_subgroup_basic;
    GL_KHR_shader_subgroup_shuffle_relative: 140, 310 => GL_KHR_shader_subgroup_basic;
    GL_KHR_shader_subgroup_vote: 140, 310 => GL_KHR_shader_subgroup_basic;
    GL_KHR_vulkan_glsl: 140, 310;
    GL_NV_compute_shader_derivatives: 140, 310;
    GL_NV_shader_noperspective_interpolation: NEVER, 310;
    GL_NV_shader_subgroup_partitioned: 140, 310 => GL_KHR_shader_subgroup_basic;
    GL_OES_geometry_point_size: NEVER, 310;
    GL_OES_geometry_shader: NEVER, 310 => GL_OES_shader_io_blocks;
    GL_OES_gpu_shader5: NEVER, 310;
    GL_OES_primitive_bounding_box: NEVER, 310;
    GL_OES_sample_variables: NEVER, 310;
    GL_OES_shader_image_atomic: NEVER, 310;
    GL_OES_shader_io_blocks: NEVER, 310;
    GL_OES_shader_multisample_interpolation: NEVER, 310;
    GL_OES_standard_derivatives: NEVER, 310;
    GL_OES_tessellation_point_size: NEVER, 310;
    GL_OES_tessellation_shader: NEVER, 310 => GL_OES_shader_io_blocks;
    GL_OES_texture_3D: NEVER, 310;
    GL_OES_texture_buffer: NEVER, 310;
    GL_OES_texture_cube_map_array: NEVER, 310;
    GL_OES_texture_storage_multisample_2d_array: NEVER, 310;
}

impl Extension {
    pub(crate) fn named(name: &str) -> Option<Extension> {
        INDEX.find(name, |index| EXTENSIONS[index].name).map(|index| EXTENSIONS[index].extension)
    }

    pub(crate) fn describe(self) -> &'static Description {
        &EXTENSIONS[self as usize]
    }
}

/// A set of extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extensions([u64; 3]);

impl Extensions {
    pub(crate) const NONE: Extensions = Extensions([0; 3]);

    pub(crate) const fn with(mut self, mut extensions: &[Extension]) -> Extensions {
        while let [first, rest @ ..] = extensions {
            self.0[*first as usize / 64] |= 1 << (*first as usize % 64);
            extensions = rest;
        }
        self
    }

    pub(crate) fn set(&mut self, extension: Extension, is_member: bool) {
        let (word, bit) = (&mut self.0[extension as usize / 64], 1 << (extension as usize % 64));
        *word = if is_member { *word | bit } else { *word & !bit };
    }

    #[inline]
    pub(crate) fn contains(self, extension: Extension) -> bool {
        self.0[extension as usize / 64] >> (extension as usize % 64) & 1 != 0
    }

    #[inline]
    pub(crate) fn intersects(self, other: Extensions) -> bool {
        self.0.iter().zip(other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = &'static Description> {
        EXTENSIONS.iter().filter(move |it| self.contains(it.extension))
    }
}
