// One call of an operator, as Python describes it to the project's host code.
#pragma once

#include <deque>
#include <string>

#include "exe_graph/runtime/extended_kernel_context.h"
#include "operators/channel.h"

namespace glasscore::operators {

// Where a tensor's data is said to be if the host may not read it. Nothing is mapped there.
inline constexpr uint64_t kDeviceData = uint64_t{1} << 46;

class ReceivedNode {
public:
    explicit ReceivedNode(Channel& channel);

    Node node{};

private:
    Side ReadSide();
    gert::Tensor ReadTensor();
    const void* ReadAttribute();
    gert::ContinuousVector ReadList();
    void* ReadData();

    Channel& channel_;
    std::string type_;
    std::deque<std::vector<uint64_t>> data_;
    std::deque<gert::ContinuousVector> lists_;
    std::deque<gert::ContinuousVectorVector> nestedLists_;
};

}  // namespace glasscore::operators
