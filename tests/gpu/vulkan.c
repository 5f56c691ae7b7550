#include "vulkan.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

/* In the order of their bindings. The first three planes take turns as the first three. */
enum {
    PREVIOUS,
    CURRENT,
    NEXT,
    SOURCES,
    OBSTACLES,
    DEPTH,
    PLANES,
    UNIFORMS = PLANES,
    BINDINGS
};

#define GROUP_SIDE 8
#define MOST_DEVICES 16
#define STEPS_PER_SUBMIT 500

typedef struct plane {
    VkImage image;
    VkImageView view;
    VkDeviceMemory memory;
} plane;

typedef struct host_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *data;
} host_buffer;

struct vulkan {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkDescriptorSetLayout bindings;
    VkPipelineLayout layout;
    VkPipeline step, combine;

    gpu_job job;
    plane planes[PLANES];
    host_buffer staging, uniforms;
    VkDescriptorPool descriptors;
    VkDescriptorSet sets[3][3]; /* by the planes that are State and NState */
    int32_t current, next;
};

static void require(bool good, const char *what) {
    if (good)
        return;
    fprintf(stderr, "Vulkan: failed: %s\n", what);
    exit(EXIT_FAILURE);
}

#define must(call) require((call) == VK_SUCCESS, #call)

/* A pointer to one of Vulkan's structs, with its type tag. */
#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})

static VkDescriptorType binding_type(uint32_t binding) {
    if (binding == UNIFORMS)
        return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    return binding == NEXT ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static bool find_device(vulkan *gpu, const char *name) {
    const VkApplicationInfo *application =
        INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1);
    if (vkCreateInstance(
            INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), NULL,
            &gpu->instance) != VK_SUCCESS)
        return false;
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    if (vkEnumeratePhysicalDevices(gpu->instance, &count, devices) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        gpu->physical = devices[i];
        vkGetPhysicalDeviceProperties(devices[i], &gpu->properties);
        if (strstr(gpu->properties.deviceName, name))
            return true;
    }
    vkDestroyInstance(gpu->instance, NULL);
    return false;
}

static void make_queue(vulkan *gpu) {
    VkQueueFamilyProperties families[MOST_DEVICES];
    uint32_t count = MOST_DEVICES, family = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, families);
    while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        family++;
    require(family < count, "finding a compute queue");
    const VkDeviceQueueCreateInfo *queue =
        INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family,
             .queueCount = 1, .pQueuePriorities = &(float){1});
    must(vkCreateDevice(gpu->physical,
                        INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = queue),
                        NULL, &gpu->device));
    vkGetDeviceQueue(gpu->device, family, 0, &gpu->queue);
    must(vkCreateCommandPool(gpu->device,
                             INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                                  .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                  .queueFamilyIndex = family),
                             NULL, &gpu->pool));
    must(vkAllocateCommandBuffers(gpu->device,
                                  INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = gpu->pool, .commandBufferCount = 1),
                                  &gpu->commands));
}

static void make_layout(vulkan *gpu) {
    VkDescriptorSetLayoutBinding bindings[BINDINGS];
    for (uint32_t i = 0; i < BINDINGS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, binding_type(i), 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    const VkDescriptorSetLayoutCreateInfo *set =
        INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
             .bindingCount = BINDINGS, .pBindings = bindings);
    must(vkCreateDescriptorSetLayout(gpu->device, set, NULL, &gpu->bindings));
    must(vkCreatePipelineLayout(gpu->device,
                                INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                     .setLayoutCount = 1, .pSetLayouts = &gpu->bindings),
                                NULL, &gpu->layout));
}

vulkan *vulkan_open(const char *name) {
    vulkan *gpu = calloc(1, sizeof *gpu);
    if (!gpu || !find_device(gpu, name)) {
        free(gpu);
        return NULL;
    }
    make_queue(gpu);
    make_layout(gpu);
    return gpu;
}

const char *vulkan_name(const vulkan *gpu) {
    return gpu->properties.deviceName;
}

static VkPipeline load_kernel(const vulkan *gpu, const char *path) {
    static uint32_t code[1 << 16];
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    const size_t bytes = fread(code, 1, sizeof code, file);
    require(feof(file) != 0, path);
    fclose(file);
    VkShaderModule module;
    must(vkCreateShaderModule(
        gpu->device,
        INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = bytes, .pCode = code),
        NULL, &module));
    const VkPipelineShaderStageCreateInfo *stage =
        INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
             .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main");
    VkPipeline pipeline;
    must(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1,
                                  INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                       .stage = *stage, .layout = gpu->layout),
                                  NULL, &pipeline));
    vkDestroyShaderModule(gpu->device, module, NULL);
    return pipeline;
}

void vulkan_load(vulkan *gpu, const char *step, const char *combine) {
    gpu->step = load_kernel(gpu, step);
    if (combine)
        gpu->combine = load_kernel(gpu, combine);
}

/* ---- Memory ---- */

static VkDeviceMemory allocate(const vulkan *gpu, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties all;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &all);
    uint32_t type = 0;
    while (type < all.memoryTypeCount && !((needs.memoryTypeBits >> type & 1) &&
                                           (all.memoryTypes[type].propertyFlags & flags) == flags))
        type++;
    require(type < all.memoryTypeCount, "finding a memory type");
    VkDeviceMemory memory;
    must(vkAllocateMemory(gpu->device,
                          INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO,
                               .allocationSize = needs.size, .memoryTypeIndex = type),
                          NULL, &memory));
    return memory;
}

static host_buffer make_buffer(const vulkan *gpu, size_t bytes, VkBufferUsageFlags usage) {
    host_buffer made;
    must(vkCreateBuffer(gpu->device,
                        INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = bytes, .usage = usage),
                        NULL, &made.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, made.buffer, &needs);
    made.memory = allocate(
        gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    must(vkBindBufferMemory(gpu->device, made.buffer, made.memory, 0));
    must(vkMapMemory(gpu->device, made.memory, 0, VK_WHOLE_SIZE, 0, &made.data));
    return made;
}

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static VkBufferImageCopy whole_copy(const vulkan *gpu) {
    return (VkBufferImageCopy){
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {(uint32_t)gpu->job.width, (uint32_t)gpu->job.height, 1}};
}

static size_t plane_bytes(const vulkan *gpu) {
    return (size_t)gpu->job.width * (size_t)gpu->job.height * sizeof(float);
}

static plane make_plane(const vulkan *gpu) {
    plane made;
    const VkImageCreateInfo *image =
        INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
             .format = VK_FORMAT_R32_SFLOAT, .extent = whole_copy(gpu).imageExtent, .mipLevels = 1,
             .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT,
             .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                      VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    must(vkCreateImage(gpu->device, image, NULL, &made.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, made.image, &needs);
    made.memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    must(vkBindImageMemory(gpu->device, made.image, made.memory, 0));
    must(vkCreateImageView(gpu->device,
                           INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = made.image,
                                .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = VK_FORMAT_R32_SFLOAT,
                                .subresourceRange = whole_image),
                           NULL, &made.view));
    return made;
}

/* ---- Commands ---- */

static void begin(const vulkan *gpu) {
    must(vkBeginCommandBuffer(gpu->commands,
                              INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                                   .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)));
}

/* Makes all that is written so far visible to whatever comes next, the host included. */
static void barrier(const vulkan *gpu) {
    const VkMemoryBarrier *memory =
        INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         memory, 0, NULL, 0, NULL);
}

static void finish(const vulkan *gpu) {
    barrier(gpu);
    must(vkEndCommandBuffer(gpu->commands));
    must(vkQueueSubmit(
        gpu->queue, 1,
        INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu->commands),
        VK_NULL_HANDLE));
    must(vkQueueWaitIdle(gpu->queue));
}

static void upload(const vulkan *gpu, VkImage image, const float *cells) {
    if (cells)
        memcpy(gpu->staging.data, cells, plane_bytes(gpu));
    else
        memset(gpu->staging.data, 0, plane_bytes(gpu));
    begin(gpu);
    const VkImageMemoryBarrier *to_general = INFO(
        VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL, .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED, .image = image,
        .subresourceRange = whole_image);
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, to_general);
    const VkBufferImageCopy copy = whole_copy(gpu);
    vkCmdCopyBufferToImage(gpu->commands, gpu->staging.buffer, image, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &copy);
    finish(gpu);
}

/* Of the three planes of heights, the one that is neither of these. */
static int32_t third(int32_t one, int32_t other) {
    return PREVIOUS + CURRENT + NEXT - one - other;
}

static VkDescriptorSet make_set(const vulkan *gpu, int32_t current, int32_t next) {
    VkDescriptorSet set;
    must(vkAllocateDescriptorSets(gpu->device,
                                  INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = gpu->descriptors, .descriptorSetCount = 1,
                                       .pSetLayouts = &gpu->bindings),
                                  &set));
    const int32_t bound[BINDINGS] = {
        third(current, next), current, next, SOURCES, OBSTACLES, DEPTH};
    const VkDescriptorBufferInfo buffer = {gpu->uniforms.buffer, 0, VK_WHOLE_SIZE};
    for (uint32_t i = 0; i < BINDINGS; i++) {
        /* Vulkan reads whichever of the two suits the binding's type. */
        const VkDescriptorImageInfo image = {VK_NULL_HANDLE, gpu->planes[bound[i]].view,
                                             VK_IMAGE_LAYOUT_GENERAL};
        const VkWriteDescriptorSet *write =
            INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = i,
                 .descriptorCount = 1, .descriptorType = binding_type(i), .pImageInfo = &image,
                 .pBufferInfo = &buffer);
        vkUpdateDescriptorSets(gpu->device, 1, write, 0, NULL);
    }
    return set;
}

static void make_sets(vulkan *gpu) {
    const uint32_t sets = 6;
    const VkDescriptorPoolSize sizes[] = {{binding_type(DEPTH), sets * PLANES},
                                          {binding_type(NEXT), sets},
                                          {binding_type(UNIFORMS), sets}};
    must(vkCreateDescriptorPool(gpu->device,
                                INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = sets, .poolSizeCount = 3, .pPoolSizes = sizes),
                                NULL, &gpu->descriptors));
    for (int32_t current = 0; current < 3; current++)
        for (int32_t next = 0; next < 3; next++)
            if (next != current)
                gpu->sets[current][next] = make_set(gpu, current, next);
}

/* Vulkan ignores null handles, so this is fine before the first job. */
static void drop_job(const vulkan *gpu) {
    vkDestroyDescriptorPool(gpu->device, gpu->descriptors, NULL);
    for (int32_t i = 0; i < PLANES; i++) {
        vkDestroyImageView(gpu->device, gpu->planes[i].view, NULL);
        vkDestroyImage(gpu->device, gpu->planes[i].image, NULL);
        vkFreeMemory(gpu->device, gpu->planes[i].memory, NULL);
    }
    const host_buffer buffers[] = {gpu->staging, gpu->uniforms};
    for (int32_t i = 0; i < 2; i++) {
        vkDestroyBuffer(gpu->device, buffers[i].buffer, NULL);
        vkFreeMemory(gpu->device, buffers[i].memory, NULL);
    }
}

void vulkan_start(vulkan *gpu, const gpu_job *job) {
    drop_job(gpu);
    gpu->job = *job;
    gpu->staging = make_buffer(gpu, plane_bytes(gpu),
                               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    gpu->uniforms = make_buffer(gpu, sizeof job->uniforms, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    memcpy(gpu->uniforms.data, job->uniforms, sizeof job->uniforms);
    const float *const cells[PLANES] = {job->previous, job->current,   NULL,
                                        job->sources,  job->obstacles, job->depth};
    for (int32_t i = 0; i < PLANES; i++) {
        gpu->planes[i] = make_plane(gpu);
        upload(gpu, gpu->planes[i].image, cells[i]);
    }
    make_sets(gpu);
    gpu->current = CURRENT;
    gpu->next = NEXT;
}

static void dispatch(const vulkan *gpu, VkPipeline kernel) {
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel);
    vkCmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->layout, 0, 1,
                            &gpu->sets[gpu->current][gpu->next], 0, NULL);
    vkCmdDispatch(gpu->commands, (uint32_t)(gpu->job.width + GROUP_SIDE - 1) / GROUP_SIDE,
                  (uint32_t)(gpu->job.height + GROUP_SIDE - 1) / GROUP_SIDE, 1);
    barrier(gpu);
}

static void record_step(vulkan *gpu) {
    for (int32_t substep = 0; substep < gpu->job.substeps; substep++) {
        dispatch(gpu, gpu->step);
        const int32_t spent = third(gpu->current, gpu->next);
        gpu->current = gpu->next;
        gpu->next = spent;
    }
    if (gpu->job.sources) {
        /* Combine replaces the current heights, and the previous ones stay. */
        dispatch(gpu, gpu->combine);
        const int32_t spent = gpu->current;
        gpu->current = gpu->next;
        gpu->next = spent;
    }
}

void vulkan_step(vulkan *gpu, int32_t steps) {
    for (int32_t done = 0; done < steps; done += STEPS_PER_SUBMIT) {
        begin(gpu);
        for (int32_t i = done; i < steps && i < done + STEPS_PER_SUBMIT; i++)
            record_step(gpu);
        finish(gpu);
    }
}

void vulkan_read(vulkan *gpu, float *heights) {
    begin(gpu);
    const VkBufferImageCopy copy = whole_copy(gpu);
    vkCmdCopyImageToBuffer(gpu->commands, gpu->planes[gpu->current].image, VK_IMAGE_LAYOUT_GENERAL,
                           gpu->staging.buffer, 1, &copy);
    finish(gpu);
    memcpy(heights, gpu->staging.data, plane_bytes(gpu));
}

void vulkan_close(vulkan *gpu) {
    drop_job(gpu);
    vkDestroyPipeline(gpu->device, gpu->step, NULL);
    vkDestroyPipeline(gpu->device, gpu->combine, NULL);
    vkDestroyPipelineLayout(gpu->device, gpu->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, gpu->bindings, NULL);
    vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
    vkDestroyDevice(gpu->device, NULL);
    vkDestroyInstance(gpu->instance, NULL);
    free(gpu);
}
