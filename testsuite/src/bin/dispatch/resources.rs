//! Makes, fills and binds buffers, images and samplers. Images stay in the general layout.

use anyhow::{Context, Result, ensure};
use ash::vk;
use wavec_testsuite::{Format, Image, Kind, Resource, Sampler};

use crate::Gpu;

/// An image's texels pass through its buffer on their way in and out.
pub(crate) struct Made<'r> {
    pub(crate) resource: &'r Resource,
    pub(crate) buffer: vk::Buffer,
    pub(crate) view: vk::ImageView,
    image: vk::Image,
    levels: Vec<vk::BufferImageCopy>,
    mapped: *const u8,
}

impl Made<'_> {
    pub(crate) fn contents(&self) -> Vec<u8> {
        // SAFETY: the mapping is as long as the buffer, and the device is done with it.
        unsafe { std::slice::from_raw_parts(self.mapped, self.resource.bytes.len()) }.to_vec()
    }
}

pub(crate) fn format(format: Format) -> vk::Format {
    vk::Format::from_raw(format.raw)
}

pub(crate) fn is_depth(image: Image) -> bool {
    format(image.format) == vk::Format::D32_SFLOAT
}

#[derive(Clone, Copy)]
enum Descriptor {
    Buffer(vk::Buffer),
    Texels(vk::BufferView),
    Image(vk::ImageView, vk::Sampler),
}

impl Gpu {
    pub(crate) fn make<'r>(&self, resource: &'r Resource) -> Result<Made<'r>> {
        use vk::{BufferUsageFlags as B, ImageUsageFlags as I};
        let (device, bytes) = (&self.device, &resource.bytes);
        let usage = B::STORAGE_BUFFER | B::UNIFORM_BUFFER | B::VERTEX_BUFFER;
        let usage = usage | B::STORAGE_TEXEL_BUFFER | B::UNIFORM_TEXEL_BUFFER;
        let usage = usage | B::TRANSFER_SRC | B::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        let visible =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let mut made = unsafe {
            let buffer = device.create_buffer(&info, None)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(buffer), visible)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, info.size, Default::default())?.cast::<u8>();
            mapped.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            let (view, image, levels) = Default::default();
            Made { resource, buffer, view, image, levels, mapped }
        };
        let (image, usage) = match resource.kind {
            Kind::Texture(image) => (image, I::SAMPLED),
            Kind::Image(image) => (image, I::STORAGE),
            Kind::Target(image) if is_depth(image) => (image, I::DEPTH_STENCIL_ATTACHMENT),
            Kind::Target(image) => (image, I::COLOR_ATTACHMENT),
            _ => return Ok(made),
        };
        self.add_image(&mut made, image, usage | I::TRANSFER_SRC | I::TRANSFER_DST)
            .with_context(|| format!("for the image at binding {}", resource.binding))?;
        Ok(made)
    }

    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let Gpu { device, adapter, .. } = self;
        let memory =
            unsafe { adapter.instance.get_physical_device_memory_properties(adapter.physical) };
        let index = (0..memory.memory_type_count).find(|&index| {
            needs.memory_type_bits >> index & 1 == 1
                && memory.memory_types[index as usize].property_flags.contains(flags)
        });
        let index = index.context("the device has no memory of the right kind")?;
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(unsafe { device.allocate_memory(&info, None) }?)
    }

    fn add_image(&self, made: &mut Made, image: Image, usage: vk::ImageUsageFlags) -> Result<()> {
        use vk::{ImageAspectFlags as Aspect, ImageType as Type, ImageViewType as Shape};
        let Gpu { ref device, commands, .. } = *self;
        let (shape, [width, height, last]) = (Shape::from_raw(image.shape), image.size);
        let (ty, depth, layers) = match shape {
            Shape::TYPE_1D | Shape::TYPE_1D_ARRAY => (Type::TYPE_1D, 1, last),
            Shape::TYPE_3D => (Type::TYPE_3D, last, 1),
            _ => (Type::TYPE_2D, 1, last),
        };
        let mut info = vk::ImageCreateInfo::default()
            .image_type(ty)
            .format(format(image.format))
            .extent(vk::Extent3D { width, height, depth })
            .mip_levels(image.levels)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::from_raw(image.samples))
            .usage(usage);
        if matches!(shape, Shape::CUBE | Shape::CUBE_ARRAY) {
            info.flags = vk::ImageCreateFlags::CUBE_COMPATIBLE;
        }
        let aspect = if is_depth(image) { Aspect::DEPTH } else { Aspect::COLOR };
        let all = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(image.levels)
            .layer_count(layers);
        unsafe {
            made.image = device.create_image(&info, None)?;
            let needs = device.get_image_memory_requirements(made.image);
            device.bind_image_memory(made.image, self.allocate(needs, Default::default())?, 0)?;
            let view = vk::ImageViewCreateInfo::default()
                .image(made.image)
                .view_type(shape)
                .format(info.format)
                .subresource_range(all);
            made.view = device.create_image_view(&view, None)?;
        }
        let general = vk::ImageLayout::GENERAL;
        self.barrier(&[vk::ImageMemoryBarrier2::default()
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_TRANSFER)
            .dst_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
            .new_layout(general)
            .image(made.image)
            .subresource_range(all)]);

        let bytes = &made.resource.bytes;
        if image.samples > 1 {
            // Nothing can be copied to or from samples.
            ensure!(bytes.len() == 16, "it takes the four values that every sample starts with");
            let uint32 = std::array::from_fn(|i| u32::from_le_bytes(bytes.as_chunks().0[i]));
            let color = vk::ClearColorValue { uint32 };
            unsafe { device.cmd_clear_color_image(commands, made.image, general, &color, &[all]) };
            return Ok(());
        }
        let mut size = 0;
        for level in 0..image.levels {
            let [width, height, depth] = [width, height, depth].map(|it| (it >> level).max(1));
            let part = vk::ImageSubresourceLayers::default()
                .aspect_mask(aspect)
                .mip_level(level)
                .layer_count(layers);
            let copy = vk::BufferImageCopy::default().buffer_offset(size).image_subresource(part);
            made.levels.push(copy.image_extent(vk::Extent3D { width, height, depth }));
            size += u64::from(width * height * depth * layers * image.format.texel_bytes);
        }
        ensure!(size == bytes.len() as u64, "it takes {size} bytes, not {}", bytes.len());
        unsafe {
            device.cmd_copy_buffer_to_image(
                commands,
                made.buffer,
                made.image,
                general,
                &made.levels,
            )
        };
        Ok(())
    }

    pub(crate) fn copy_back(&self, Made { image, buffer, levels, .. }: &Made) {
        let (device, general) = (&self.device, vk::ImageLayout::GENERAL);
        if !levels.is_empty() {
            unsafe {
                device.cmd_copy_image_to_buffer(self.commands, *image, general, *buffer, levels)
            };
        }
    }

    fn sampler(&self, sampler: Sampler) -> Result<vk::Sampler> {
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let mut info = vk::SamplerCreateInfo::default()
            .address_mode_u(clamp)
            .address_mode_v(clamp)
            .address_mode_w(clamp)
            .max_lod(vk::LOD_CLAMP_NONE)
            .compare_enable(sampler == Sampler::Less)
            .compare_op(vk::CompareOp::LESS);
        if sampler == Sampler::Linear {
            (info.min_filter, info.mag_filter) = (vk::Filter::LINEAR, vk::Filter::LINEAR);
            info.mipmap_mode = vk::SamplerMipmapMode::LINEAR;
        }
        Ok(unsafe { self.device.create_sampler(&info, None) }?)
    }

    /// A sampler at a texture's binding is combined with it.
    fn descriptors(
        &self,
        made: &[Made],
        samplers: &[(u32, Sampler)],
    ) -> Result<Vec<(u32, vk::DescriptorType, Descriptor)>> {
        use vk::DescriptorType as Type;
        let mut descriptors = Vec::new();
        for &Made { resource, buffer, view, .. } in made {
            let texels = |texel| {
                let info = vk::BufferViewCreateInfo::default()
                    .buffer(buffer)
                    .format(format(texel))
                    .range(vk::WHOLE_SIZE);
                unsafe { self.device.create_buffer_view(&info, None) }.map(Descriptor::Texels)
            };
            let image = Descriptor::Image(view, vk::Sampler::null());
            let (ty, descriptor) = match resource.kind {
                Kind::Storage => (Type::STORAGE_BUFFER, Descriptor::Buffer(buffer)),
                Kind::Uniform => (Type::UNIFORM_BUFFER, Descriptor::Buffer(buffer)),
                Kind::TextureBuffer(texel) => (Type::UNIFORM_TEXEL_BUFFER, texels(texel)?),
                Kind::ImageBuffer(texel) => (Type::STORAGE_TEXEL_BUFFER, texels(texel)?),
                Kind::Texture(_) => match samplers.iter().find(|it| it.0 == resource.binding) {
                    Some(&(_, sampler)) => (
                        Type::COMBINED_IMAGE_SAMPLER,
                        Descriptor::Image(view, self.sampler(sampler)?),
                    ),
                    None => (Type::SAMPLED_IMAGE, image),
                },
                Kind::Image(_) => (Type::STORAGE_IMAGE, image),
                Kind::Input(_) | Kind::Target(_) => continue,
            };
            descriptors.push((resource.binding, ty, descriptor));
        }
        for &(binding, sampler) in samplers {
            if made.iter().all(|it| it.resource.binding != binding) {
                descriptors.push((
                    binding,
                    Type::SAMPLER,
                    Descriptor::Image(vk::ImageView::null(), self.sampler(sampler)?),
                ));
            }
        }
        Ok(descriptors)
    }

    pub(crate) fn descriptor_set(
        &self,
        made: &[Made],
        samplers: &[(u32, Sampler)],
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let (device, descriptors) = (&self.device, self.descriptors(made, samplers)?);
        // A pool can't be empty.
        let mut sizes = vec![vk::DescriptorPoolSize::default().descriptor_count(1)];
        let mut bindings = Vec::new();
        let arrays = descriptors.chunk_by(|left, right| left.0 == right.0);
        for array in arrays.clone() {
            let ((binding, ty, _), descriptor_count) = (array[0], array.len() as u32);
            sizes.push(vk::DescriptorPoolSize { ty, descriptor_count });
            let binding =
                vk::DescriptorSetLayoutBinding::default().binding(binding).descriptor_type(ty);
            bindings.push(
                binding.descriptor_count(descriptor_count).stage_flags(vk::ShaderStageFlags::ALL),
            );
        }
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let layouts = [unsafe { device.create_descriptor_set_layout(&info, None) }?];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = unsafe { device.create_descriptor_pool(&info, None) }?;
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let set = unsafe { device.allocate_descriptor_sets(&info) }?[0];

        for (element, &(binding, ty, descriptor)) in arrays.flat_map(|array| (0..).zip(array)) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(binding)
                .dst_array_element(element)
                .descriptor_type(ty);
            let update = |write: vk::WriteDescriptorSet| unsafe {
                device.update_descriptor_sets(&[write], &[])
            };
            match descriptor {
                Descriptor::Buffer(buffer) => {
                    let whole =
                        vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE };
                    update(write.buffer_info(&[whole]));
                }
                Descriptor::Texels(view) => update(write.texel_buffer_view(&[view])),
                Descriptor::Image(image_view, sampler) => {
                    let image_layout = vk::ImageLayout::GENERAL;
                    update(write.image_info(&[vk::DescriptorImageInfo {
                        sampler,
                        image_view,
                        image_layout,
                    }]));
                }
            }
        }
        Ok((layouts[0], set))
    }
}
