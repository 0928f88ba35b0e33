//! Runs one dispatch or draw: a [`Request`] comes in as JSON, and the resources' contents go out.
//! With `--lanes` it only prints the device's subgroup size.
//!
//! The process ends after one run, so nothing is destroyed.

#![expect(unsafe_code, reason = "Vulkan is a foreign interface")]

mod pipeline;
mod resources;

use std::ffi::CStr;

use anyhow::{Context, Result, ensure};
use ash::vk;
use wavec_testsuite::{Dispatch, Request};

const TIMEOUT_NANOSECONDS: u64 = 60_000_000_000;

/// Each is enabled if the device has it.
const EXTENSIONS: &[&CStr] = &[
    c"VK_AMD_shader_ballot",
    c"VK_EXT_mesh_shader",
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
        let mut meshes = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
        let mut features = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut core_11)
            .push_next(&mut core_12)
            .push_next(&mut core_13)
            .push_next(&mut atomics)
            .push_next(&mut reconvergence)
            .push_next(&mut quads)
            .push_next(&mut rotate)
            .push_next(&mut meshes);
        unsafe { instance.get_physical_device_features2(physical, &mut features) };

        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let wanted = vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS;
        let family = families.iter().position(|it| it.queue_flags.contains(wanted));
        let family = family.context("the device has no queue that computes and draws")? as u32;
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut features);
        let device = unsafe { instance.create_device(physical, &info, None) }?;

        let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        let pool = unsafe { device.create_command_pool(&info, None) }?;
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = unsafe { device.allocate_command_buffers(&info) }?[0];
        unsafe { device.begin_command_buffer(commands, &Default::default()) }?;
        Ok(Gpu { adapter: self, device, family, commands })
    }
}

struct Gpu {
    adapter: Adapter,
    device: ash::Device,
    family: u32,
    /// Records the whole run.
    commands: vk::CommandBuffer,
}

impl Gpu {
    fn run(&self, request: &Request) -> Result<Vec<Vec<u8>>> {
        let Gpu { ref device, commands, .. } = *self;
        let made = request.resources.iter().map(|resource| self.make(resource));
        let made = made.collect::<Result<Vec<_>>>()?;
        let (set_layout, set) = self.descriptor_set(&made, &request.samplers)?;

        let (point, stages) = match request.shaders.len() {
            1 => (vk::PipelineBindPoint::COMPUTE, vk::ShaderStageFlags::COMPUTE),
            _ => (vk::PipelineBindPoint::GRAPHICS, vk::ShaderStageFlags::ALL),
        };
        let range = vk::PushConstantRange::default().stage_flags(stages).size(128);
        let (set_layouts, ranges) = ([set_layout], [range]);
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&set_layouts)
            .push_constant_ranges(&ranges);
        let layout = unsafe { device.create_pipeline_layout(&info, None) }?;
        unsafe { device.cmd_bind_descriptor_sets(commands, point, layout, 0, &[set], &[]) };
        ensure!(request.push_constants.len() <= 128, "push constants take at most 128 bytes");
        if !request.push_constants.is_empty() {
            unsafe {
                device.cmd_push_constants(commands, layout, stages, 0, &request.push_constants)
            };
        }

        self.barrier(&[]);
        self.execute(request, &made, layout)?;
        self.barrier(&[]);
        made.iter().for_each(|resource| self.copy_back(resource));
        self.barrier(&[]);
        self.submit()?;
        Ok(made.iter().map(resources::Made::contents).collect())
    }

    /// Everything that follows, the host too, sees all earlier writes.
    fn barrier(&self, images: &[vk::ImageMemoryBarrier2]) {
        let memory = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
        let info =
            vk::DependencyInfo::default().memory_barriers(&memory).image_memory_barriers(images);
        unsafe { self.device.cmd_pipeline_barrier2(self.commands, &info) };
    }

    fn submit(&self) -> Result<()> {
        let (device, commands) = (&self.device, [self.commands]);
        let batch = vk::SubmitInfo::default().command_buffers(&commands);
        unsafe {
            device.end_command_buffer(self.commands)?;
            let fence = device.create_fence(&Default::default(), None)?;
            device.queue_submit(device.get_device_queue(self.family, 0), &[batch], fence)?;
            device
                .wait_for_fences(&[fence], true, TIMEOUT_NANOSECONDS)
                .context("the shader doesn't finish")
        }
    }
}
