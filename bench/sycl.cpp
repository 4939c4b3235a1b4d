// SYCL's side, which has only the empty kernel: each launch depends on the last through an accessor.
#include "bench/side.h"
#include <sycl/sycl.hpp>

static sycl::queue *queue;
static sycl::buffer<int> *cell;

const char *side_open()
{
    queue = new sycl::queue(sycl::cpu_selector_v);
    static std::string name = queue->get_device().get_info<sycl::info::device::name>();
    return name.c_str();
}

bool side_load(const bench_job *job)
{
    cell = job->name == std::string("empty") ? new sycl::buffer<int>(1) : nullptr;
    return cell;
}

void side_upload(const bench_job *job, int buffer)
{
    cell->get_host_access()[0] = *static_cast<int *>(job->host[buffer]);
}

void side_download(const bench_job *job, int buffer)
{
    *static_cast<int *>(job->host[buffer]) = cell->get_host_access()[0];
}

void side_launch(const bench_job *)
{
    queue->submit([](sycl::handler &handler) {
        sycl::accessor out(*cell, handler, sycl::read_write);
        handler.parallel_for(1, [=](sycl::id<1>) { (void)out; });
    });
}

void side_wait()
{
    queue->wait();
}

void side_unload(const bench_job *)
{
    delete cell;
}
