//! Makes the pipeline, and records the dispatch or the draw.

use std::ffi::CString;

use anyhow::{Context, Result};
use ash::vk;
use wavec_testsuite::{Kind, Request};

use crate::Gpu;
use crate::resources::{Made, format, is_depth};

type Stage<'s> = vk::PipelineShaderStageCreateInfo<'s>;

impl Gpu {
    pub(crate) fn execute(
        &self,
        request: &Request,
        made: &[Made],
        layout: vk::PipelineLayout,
    ) -> Result<()> {
        let (mut entries, mut data) = (Vec::new(), Vec::new());
        for (id, bytes) in &request.specialization {
            let (offset, size) = (data.len() as u32, bytes.len());
            entries.push(vk::SpecializationMapEntry { constant_id: *id, offset, size });
            data.extend(bytes);
        }
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let names = request.shaders.iter().map(|shader| CString::new(shader.entry.as_str()));
        let names = names.collect::<Result<Vec<_>, _>>()?;
        let mut stages = Vec::new();
        for (shader, name) in request.shaders.iter().zip(&names) {
            let info = vk::ShaderModuleCreateInfo::default().code(&shader.module);
            let module = unsafe { self.device.create_shader_module(&info, None) }?;
            stages.push(
                Stage::default()
                    .stage(shader.stage()?)
                    .module(module)
                    .name(name)
                    .specialization_info(&specialization),
            );
        }
        match stages[..] {
            [compute] => self.dispatch(request, compute, layout),
            _ => self.draw(request, &stages, made, layout),
        }
    }

    fn dispatch(&self, request: &Request, stage: Stage, layout: vk::PipelineLayout) -> Result<()> {
        let (device, [x, y, z]) = (&self.device, request.groups);
        let mut size = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default()
            .required_subgroup_size(request.lanes);
        let stage = if self.adapter.takes_size { stage.push_next(&mut size) } else { stage };
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
        unsafe {
            let pipeline = only(device.create_compute_pipelines(Default::default(), &info, None))?;
            device.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_dispatch(self.commands, x, y, z);
        }
        Ok(())
    }

    /// Draws triangles, or patches of three, with no culling or blending. A depth target keeps the least depth.
    fn draw(
        &self,
        request: &Request,
        stages: &[Stage],
        made: &[Made],
        layout: vk::PipelineLayout,
    ) -> Result<()> {
        let Gpu { ref device, commands, .. } = *self;
        let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
        let (mut colors, mut formats, mut size) = (Vec::new(), Vec::new(), None);
        let (mut depth, mut depth_format) = Default::default();
        for &Made { resource, buffer, view, .. } in made {
            match resource.kind {
                Kind::Input(texel) => {
                    let (index, stride) = (bindings.len() as u32, texel.texel_bytes);
                    bindings.push(
                        vk::VertexInputBindingDescription::default().binding(index).stride(stride),
                    );
                    let attribute = vk::VertexInputAttributeDescription::default().binding(index);
                    attributes.push(attribute.location(index).format(format(texel)));
                    unsafe { device.cmd_bind_vertex_buffers(commands, index, &[buffer], &[0]) };
                }
                Kind::Target(image) => {
                    size = Some(image.size);
                    let attachment = vk::RenderingAttachmentInfo::default()
                        .image_view(view)
                        .image_layout(vk::ImageLayout::GENERAL);
                    if is_depth(image) {
                        (depth, depth_format) = (attachment, format(image.format));
                    } else {
                        colors.push(attachment);
                        formats.push(format(image.format));
                    }
                }
                _ => {}
            }
        }
        let [width, height, _] = size.context("a draw needs a target")?;
        let areas = [vk::Rect2D::from(vk::Extent2D { width, height })];
        let viewports =
            [vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)];

        let inputs = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let has = |stage| stages.iter().any(|it| it.stage == stage);
        let mut assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        if has(vk::ShaderStageFlags::TESSELLATION_CONTROL) {
            assembly.topology = vk::PrimitiveTopology::PATCH_LIST;
        }
        let patches = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(3);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&areas);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let test = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);
        let write = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        let writes = vec![write; colors.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let mut targets = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats)
            .depth_attachment_format(depth_format);
        let info = [vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&inputs)
            .input_assembly_state(&assembly)
            .tessellation_state(&patches)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&test)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut targets)];
        let pass = vk::RenderingInfo::default()
            .render_area(areas[0])
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        let [vertices, instances, first_vertex, first_instance] = request.draw;
        unsafe {
            let pipeline = only(device.create_graphics_pipelines(Default::default(), &info, None))?;
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_begin_rendering(commands, &pass);
            if has(vk::ShaderStageFlags::MESH_EXT) {
                let [x, y, z] = request.groups;
                ash::ext::mesh_shader::Device::new(&self.adapter.instance, device)
                    .cmd_draw_mesh_tasks(commands, x, y, z);
            } else {
                device.cmd_draw(commands, vertices, instances, first_vertex, first_instance);
            }
            device.cmd_end_rendering(commands);
        }
        Ok(())
    }
}

fn only(made: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>) -> Result<vk::Pipeline> {
    Ok(made.map_err(|(_, error)| error).context("the driver refuses the shaders")?[0])
}
