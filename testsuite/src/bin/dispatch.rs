//! Runs one compute shader: a [`Request`] comes in as JSON, and the buffers' contents go out.
//! With `--lanes` it only prints the device's subgroup size.
//!
//! The process ends after one run, so nothing is destroyed.

#![expect(unsafe_code, reason = "Vulkan is a foreign interface")]

use std::ffi::{CStr, CString};

use anyhow::{Context, Result, ensure};
use ash::vk;
use wavec_testsuite::{Buffer, BufferKind, Dispatch, Request};

const TIMEOUT_NANOSECONDS: u64 = 60_000_000_000;

/// Each is enabled if the device has it.
const EXTENSIONS: &[&CStr] = &[
    c"VK_AMD_shader_ballot",
    c"VK_EXT_shader_atomic_float",
    c"VK_EXT_shader_subgroup_ballot",
    c"VK_EXT_shader_subgroup_vote",
    c"VK_KHR_shader_maximal_reconvergence",
    c"VK_KHR_shader_quad_control",
    c"VK_KHR_shader_subgroup_rotate",
    c"VK_NV_shader_subgroup_partitioned",
];

fn main() -> Result<()> {
    // SAFETY, here and below: each call follows Vulkan's rules, on one thread, and the loader
    // outlives them all.
    let entry =
        unsafe { ash::Entry::load() }.context("can't load Vulkan: use `cargo xtask test`")?;
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let info = vk::InstanceCreateInfo::default().application_info(&application);
    let instance = unsafe { entry.create_instance(&info, None) }.context("can't start Vulkan")?;
    let adapter = Adapter::find(instance)?;
    if std::env::args().any(|arg| arg == "--lanes") {
        println!("{}", adapter.lanes);
    } else {
        let request: Request = serde_json::from_reader(std::io::stdin().lock())?;
        let (found, wanted) = (adapter.lanes, request.lanes);
        ensure!(found == wanted, "the device has {found} lanes, not {wanted}");
        println!("{}", serde_json::to_string(&adapter.open()?.run(&request)?)?);
    }
    // The driver's threads would outlive its unloading.
    std::process::exit(0)
}

struct Adapter {
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    lanes: u32,
    /// Whether a pipeline can ask for a number of lanes. Some GPUs choose one otherwise.
    takes_size: bool,
}

impl Adapter {
    fn find(instance: ash::Instance) -> Result<Adapter> {
        let (wanted, minor) = match std::env::var(Dispatch::DEVICE_VARIABLE) {
            Ok(name) => (name, 3),
            // Lavapipe lacks some subgroup operations before it has Vulkan 1.4.
            Err(_) => ("llvmpipe".into(), 4),
        };
        let mut others = Vec::new();
        for physical in unsafe { instance.enumerate_physical_devices() }? {
            let basics = unsafe { instance.get_physical_device_properties(physical) };
            let name = basics.device_name_as_c_str()?.to_string_lossy().into_owned();
            if !name.contains(&wanted) || vk::api_version_minor(basics.api_version) < minor {
                others.push(name);
                continue;
            }
            let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
            let mut control = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
            let mut all = vk::PhysicalDeviceProperties2::default()
                .push_next(&mut subgroups)
                .push_next(&mut control);
            unsafe { instance.get_physical_device_properties2(physical, &mut all) };
            let takes_size =
                control.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE);
            return Ok(Adapter { instance, physical, lanes: subgroups.subgroup_size, takes_size });
        }
        anyhow::bail!("no Vulkan 1.{minor} device is named like `{wanted}` among {others:?}")
    }

    /// With every feature that the device has.
    fn open(self) -> Result<Gpu> {
        let Adapter { ref instance, physical, .. } = self;
        let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
        let has = |name: &CStr| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
        let extensions = EXTENSIONS.iter().filter(|name| has(name)).map(|name| name.as_ptr());
        let extensions: Vec<_> = extensions.collect();

        let mut core_11 = vk::PhysicalDeviceVulkan11Features::default();
        let mut core_12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut core_13 = vk::PhysicalDeviceVulkan13Features::default();
        let mut atomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::default();
        let mut reconvergence = vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR::default();
        let mut quads = vk::PhysicalDeviceShaderQuadControlFeaturesKHR::default();
        let mut rotate = vk::PhysicalDeviceShaderSubgroupRotateFeaturesKHR::default();
        let mut features = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut core_11)
            .push_next(&mut core_12)
            .push_next(&mut core_13)
            .push_next(&mut atomics)
            .push_next(&mut reconvergence)
            .push_next(&mut quads)
            .push_next(&mut rotate);
        unsafe { instance.get_physical_device_features2(physical, &mut features) };

        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let family =
            families.iter().position(|it| it.queue_flags.contains(vk::QueueFlags::COMPUTE));
        let family = family.context("the device has no compute queue")? as u32;
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut features);
        let device = unsafe { instance.create_device(physical, &info, None) }?;
        Ok(Gpu { adapter: self, device, family })
    }
}

struct Gpu {
    adapter: Adapter,
    device: ash::Device,
    family: u32,
}

fn descriptor_type(buffer: &Buffer) -> vk::DescriptorType {
    match buffer.kind {
        BufferKind::Storage => vk::DescriptorType::STORAGE_BUFFER,
        BufferKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        BufferKind::Texture => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        BufferKind::Image => vk::DescriptorType::STORAGE_IMAGE,
    }
}

impl Gpu {
    fn run(&self, request: &Request) -> Result<Vec<Vec<u8>>> {
        let (set_layout, set) = self.descriptor_set(&request.buffers)?;
        let commands = self.start_commands()?;
        let mapped = request.buffers.iter().map(|buffer| self.bind(set, buffer, commands));
        let mapped = mapped.collect::<Result<Vec<_>>>()?;

        let range =
            vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::COMPUTE).size(128);
        let (set_layouts, ranges) = ([set_layout], [range]);
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&set_layouts)
            .push_constant_ranges(&ranges);
        let layout = unsafe { self.device.create_pipeline_layout(&info, None) }?;
        ensure!(request.push_constants.len() <= 128, "push constants take at most 128 bytes");
        self.submit(request, commands, self.pipeline(request, layout)?, layout, set)?;

        // SAFETY: each mapping is as long as its buffer, and the device is done with it.
        let read = |(buffer, start): (&Buffer, _)| unsafe {
            std::slice::from_raw_parts(start, buffer.bytes.len())
        };
        Ok(request.buffers.iter().zip(mapped).map(read).map(<[u8]>::to_vec).collect())
    }

    fn descriptor_set(
        &self,
        buffers: &[Buffer],
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let binding = |buffer: &Buffer| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(buffer.binding)
                .descriptor_type(descriptor_type(buffer))
                .descriptor_count(
                    buffers.iter().filter(|it| it.binding == buffer.binding).count() as u32
                )
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        };
        let bindings: Vec<_> = buffers.iter().filter(|it| it.element == 0).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let layouts = [unsafe { self.device.create_descriptor_set_layout(&info, None) }?];

        let size =
            |buffer| vk::DescriptorPoolSize { ty: descriptor_type(buffer), descriptor_count: 1 };
        let sizes: Vec<_> = buffers.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = unsafe { self.device.create_descriptor_pool(&info, None) }?;
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        Ok((layouts[0], unsafe { self.device.allocate_descriptor_sets(&info) }?[0]))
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
        let index = index.context("the device has no memory that fits")?;
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(unsafe { device.allocate_memory(&info, None) }?)
    }

    /// Makes and fills a buffer or an image, and returns where the given contents are mapped.
    fn bind(
        &self,
        set: vk::DescriptorSet,
        buffer: &Buffer,
        commands: vk::CommandBuffer,
    ) -> Result<*const u8> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
        let (device, size) = (&self.device, buffer.bytes.len() as u64);
        let usage = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::TRANSFER_SRC;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        let handle = unsafe { device.create_buffer(&info, None) }?;
        let needs = unsafe { device.get_buffer_memory_requirements(handle) };
        let memory = self.allocate(needs, Memory::HOST_VISIBLE | Memory::HOST_COHERENT)?;
        unsafe { device.bind_buffer_memory(handle, memory, 0) }?;

        let whole = [vk::DescriptorBufferInfo::default().buffer(handle).range(size)];
        let is_image = matches!(buffer.kind, BufferKind::Texture | BufferKind::Image);
        let image = is_image.then(|| self.image(buffer, handle, commands)).transpose()?;
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(buffer.binding)
            .dst_array_element(buffer.element)
            .descriptor_type(descriptor_type(buffer));
        let write =
            if is_image { write.image_info(image.as_slice()) } else { write.buffer_info(&whole) };
        unsafe {
            device.update_descriptor_sets(&[write], &[]);
            let start =
                device.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?.cast::<u8>();
            start.copy_from_nonoverlapping(buffer.bytes.as_ptr(), buffer.bytes.len());
            Ok(start)
        }
    }

    /// Makes an image that `commands` fill from `source`.
    fn image(
        &self,
        buffer: &Buffer,
        source: vk::Buffer,
        commands: vk::CommandBuffer,
    ) -> Result<vk::DescriptorImageInfo> {
        let (device, side) = (&self.device, (buffer.bytes.len() as u32 / 4).isqrt());
        ensure!(4 * side * side == buffer.bytes.len() as u32, "an image's texels make a square");
        let (format, usage) = match buffer.kind {
            BufferKind::Texture => (vk::Format::R32_SFLOAT, vk::ImageUsageFlags::SAMPLED),
            _ => (vk::Format::R32_UINT, vk::ImageUsageFlags::STORAGE),
        };
        let extent = vk::Extent3D { width: side, height: side, depth: 1 };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_DST);
        let image = unsafe { device.create_image(&info, None) }?;
        let needs = unsafe { device.get_image_memory_requirements(image) };
        let memory = self.allocate(needs, vk::MemoryPropertyFlags::empty())?;

        let (color, layout) = (vk::ImageAspectFlags::COLOR, vk::ImageLayout::GENERAL);
        let all =
            vk::ImageSubresourceRange::default().aspect_mask(color).level_count(1).layer_count(1);
        let view = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(all);
        let sampler = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE);
        let level = vk::ImageSubresourceLayers::default().aspect_mask(color).layer_count(1);
        let copy = vk::BufferImageCopy::default().image_subresource(level).image_extent(extent);
        let wait = |old_layout| unsafe {
            let barrier = [vk::ImageMemoryBarrier2::default()
                .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
                .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
                .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
                .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
                .old_layout(old_layout)
                .new_layout(layout)
                .image(image)
                .subresource_range(all)];
            let info = vk::DependencyInfo::default().image_memory_barriers(&barrier);
            device.cmd_pipeline_barrier2(commands, &info);
        };
        unsafe {
            device.bind_image_memory(image, memory, 0)?;
            wait(vk::ImageLayout::UNDEFINED);
            device.cmd_copy_buffer_to_image(commands, source, image, layout, &[copy]);
            wait(layout);
            Ok(vk::DescriptorImageInfo {
                sampler: device.create_sampler(&sampler, None)?,
                image_view: device.create_image_view(&view, None)?,
                image_layout: layout,
            })
        }
    }

    fn start_commands(&self) -> Result<vk::CommandBuffer> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
        let pool = unsafe { self.device.create_command_pool(&info, None) }?;
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = unsafe { self.device.allocate_command_buffers(&info) }?[0];
        unsafe { self.device.begin_command_buffer(commands, &Default::default()) }?;
        Ok(commands)
    }

    fn pipeline(&self, request: &Request, layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
        let info = vk::ShaderModuleCreateInfo::default().code(&request.module);
        let module = unsafe { self.device.create_shader_module(&info, None) }?;
        let (mut entries, mut data) = (Vec::new(), Vec::new());
        for (id, bytes) in &request.specialization {
            let (offset, size) = (data.len() as u32, bytes.len());
            entries.push(vk::SpecializationMapEntry { constant_id: *id, offset, size });
            data.extend(bytes);
        }
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let name = CString::new(request.entry.as_str())?;
        let mut size = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default()
            .required_subgroup_size(request.lanes);
        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(&name)
            .specialization_info(&specialization);
        if self.adapter.takes_size {
            stage = stage.push_next(&mut size);
        }
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
        let made =
            unsafe { self.device.create_compute_pipelines(vk::PipelineCache::null(), &info, None) };
        Ok(made.map_err(|(_, error)| error).context("the driver refuses the module")?[0])
    }

    fn submit(
        &self,
        request: &Request,
        commands: vk::CommandBuffer,
        pipeline: vk::Pipeline,
        layout: vk::PipelineLayout,
        set: vk::DescriptorSet,
    ) -> Result<()> {
        let (device, [x, y, z]) = (&self.device, request.groups);
        let (compute, stage) = (vk::PipelineBindPoint::COMPUTE, vk::ShaderStageFlags::COMPUTE);
        let to_host = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::COMPUTE_SHADER)
            .src_access_mask(vk::AccessFlags2::SHADER_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::HOST_READ)];
        unsafe {
            device.cmd_bind_pipeline(commands, compute, pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, layout, 0, &[set], &[]);
            if !request.push_constants.is_empty() {
                device.cmd_push_constants(commands, layout, stage, 0, &request.push_constants);
            }
            device.cmd_dispatch(commands, x, y, z);
            device.cmd_pipeline_barrier2(
                commands,
                &vk::DependencyInfo::default().memory_barriers(&to_host),
            );
            device.end_command_buffer(commands)?;

            let (fence, commands) = (device.create_fence(&Default::default(), None)?, [commands]);
            let batch = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(device.get_device_queue(self.family, 0), &[batch], fence)?;
            device
                .wait_for_fences(&[fence], true, TIMEOUT_NANOSECONDS)
                .context("the shader doesn't finish")
        }
    }
}
