#include "operators/received_node.h"

#include <cstring>

namespace glasscore::operators {

ReceivedNode::ReceivedNode(Channel& channel) : channel_(channel), type_(channel.Bytes())
{
    node.type = type_.c_str();
    node.inputs = ReadSide();
    node.outputs = ReadSide();
    node.attributes = gert::RuntimeAttrs(channel_.List([&] { return ReadAttribute(); }));
}

Side ReceivedNode::ReadSide()
{
    Side side;
    for (const auto& port : channel_.List([&] { return channel_.List([&] { return ReadTensor(); }); })) {
        side.ports.emplace_back(side.tensors.size(), port.size());
        side.tensors.insert(side.tensors.end(), port.begin(), port.end());
    }
    return side;
}

gert::Tensor ReceivedNode::ReadTensor()
{
    const auto type = static_cast<ge::DataType>(channel_.Number());
    const auto originFormat = static_cast<ge::Format>(channel_.Number());
    const auto format = static_cast<ge::Format>(channel_.Number());
    gert::StorageShape shape;
    for (const int64_t dim : channel_.Numbers()) shape.MutableOriginShape().AppendDim(dim);
    for (const int64_t dim : channel_.Numbers()) shape.MutableStorageShape().AppendDim(dim);
    if (channel_.Number() != 0) return {shape, {originFormat, format}, gert::kOnHost, type, ReadData()};
    return {shape, {originFormat, format}, gert::kOnDeviceHbm, type, reinterpret_cast<void*>(kDeviceData)};
}

const void* ReceivedNode::ReadAttribute()
{
    switch (channel_.Number()) {  // How deep its lists are
        case 0: return ReadData();
        case 1: return &lists_.emplace_back(ReadList());
        default: return &nestedLists_.emplace_back(channel_.List([&] { return ReadList(); }));
    }
}

gert::ContinuousVector ReceivedNode::ReadList()
{
    const auto size = static_cast<size_t>(channel_.Number());
    return {ReadData(), size};
}

// Aligned for any number, and followed by zeros, which end a string.
void* ReceivedNode::ReadData()
{
    const std::string bytes = channel_.Bytes();
    return std::memcpy(data_.emplace_back(bytes.size() / sizeof(uint64_t) + 1).data(), bytes.data(), bytes.size());
}

}  // namespace glasscore::operators
