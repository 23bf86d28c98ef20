// The program that an operator project's host code becomes. It answers glasscore/operators/worker.py.
#include "operators/worker.h"

#include <execinfo.h>
#include <link.h>
#include <unistd.h>

#include <csignal>

#include "operators/definitions.h"
#include "operators/json.h"
#include "operators/received_node.h"
#include "register/op_def_registry.h"

namespace glasscore::operators {
namespace {

constexpr const char* kSocketVariable = "GLASSCORE_WORKER_SOCKET";
constexpr size_t kTilingCapacity = size_t{1} << 17;
constexpr size_t kSignalStackBytes = size_t{1} << 16;
constexpr int kMaxFrames = 32;

Channel* python = nullptr;
uintptr_t programBase = 0;

// The heap may be broken, so this makes no use of it.
void ReportCrash(int signal, siginfo_t* info, void* /*context*/)
{
    std::array<void*, kMaxFrames> frames{};
    const int count = backtrace(frames.data(), kMaxFrames);
    const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
    dprintf(python->Socket(), R"({"signal": %d, "device_data": %d, "frames": [0)", signal,
            static_cast<int>(address - kDeviceData < UINT32_MAX));
    // After this function and the kernel's trampoline comes the faulting instruction. The rest are return addresses.
    constexpr int kFaulting = 2;
    for (int i = kFaulting; i < count; i++) {
        const uintptr_t offset = reinterpret_cast<uintptr_t>(frames[i]) - programBase - (i > kFaulting ? 1 : 0);
        dprintf(python->Socket(), ", %zu", offset);
    }
    dprintf(python->Socket(), "]}\n");
    std::fflush(stdout);
    _exit(EXIT_FAILURE);
}

void WatchForCrashes()
{
    dl_iterate_phdr(
        [](dl_phdr_info* program, size_t /*size*/, void* /*data*/) {
            programBase = program->dlpi_addr;
            return 1;
        },
        nullptr);
    void* frame = nullptr;
    backtrace(&frame, 1);  // The first call loads a library.

    static std::array<char, kSignalStackBytes> memory;
    const stack_t stack{memory.data(), 0, memory.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = ReportCrash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigaction(signal, &action, nullptr);
}

std::string ShapeJson(const gert::Tensor& tensor)
{
    const gert::Shape& shape = tensor.GetOriginShape();
    std::vector<int64_t> dims(std::min<size_t>(shape.GetDimNum(), gert::Shape::kMaxDimNum));
    for (size_t i = 0; i < dims.size(); i++) dims[i] = shape[i];
    return Json(dims);
}

// The start of an answer: what the user's function returned, and where it is.
template <typename Function>
std::string Outcome(ge::graphStatus status, Function* function)
{
    return Text(R"({"status": )", status, R"(, "function": )", reinterpret_cast<uintptr_t>(function) - programBase);
}

std::string InferShapes(Node& node)
{
    gert::InferShapeContext context(node);
    auto* const function = FunctionsOf(node.type).inferShape;
    const ge::graphStatus status = function(&context);
    return Text(Outcome(status, function), R"(, "shapes": )", JsonList(node.outputs.tensors, ShapeJson), "}");
}

std::string InferDataTypes(Node& node)
{
    gert::InferDataTypeContext context(node);
    auto* const function = FunctionsOf(node.type).inferDataType;
    const ge::graphStatus status = function(&context);
    const auto typeOf = [](const gert::Tensor& tensor) { return Json(int64_t{tensor.GetDataType()}); };
    return Text(Outcome(status, function), R"(, "dtypes": )", JsonList(node.outputs.tensors, typeOf), "}");
}

// Made once for each operator, and kept.
const void* CompileInfoOf(Node& node, fe::PlatFormInfos* platform, ge::graphStatus& status)
{
    static std::map<std::string, void*> infos;
    void*& info = infos[node.type];
    const Functions& functions = FunctionsOf(node.type);
    if (info == nullptr) {
        gert::TilingParseContext context(node, platform, functions.newCompileInfo());
        if (functions.parse != nullptr) status = functions.parse(&context);
        if (status == ge::GRAPH_SUCCESS) info = context.GetCompiledInfo<void>();
    }
    return info;
}

std::string Tile(Node& node)
{
    fe::PlatFormInfos* const platform = FindPlatform(nullptr);
    ge::graphStatus status = ge::GRAPH_SUCCESS;
    std::vector<uint64_t> buffer(kTilingCapacity / sizeof(uint64_t));
    gert::TilingContext context(node, platform, CompileInfoOf(node, platform, status),
                                {buffer.data(), kTilingCapacity});
    if (status == ge::GRAPH_SUCCESS) status = FunctionsOf(node.type).tiling(&context);

    const size_t size = context.GetRawTilingData()->GetDataSize(), count = context.GetWorkspaceNum();
    const size_t* const workspaces = context.GetWorkspaceSizes(count);
    return Text(Outcome(status, FunctionsOf(node.type).tiling), R"(, "key": )", context.GetTilingKey(),
                R"(, "block_dim": )", context.GetBlockDim(), R"(, "workspaces": )",
                Json(std::vector(workspaces, workspaces + count)), R"(, "need_atomic": )", Json(context.NeedAtomic()),
                R"(, "size": )", size, R"(, "data": )", JsonBytes(buffer.data(), std::min(size, kTilingCapacity)), "}");
}

std::string Answer(const std::string& request, const std::vector<tiling::Registration>& structs)
{
    // This registers the functions too, so even a worker that replaces a crashed one needs it.
    static const std::string description = DescribeDefinitions(structs);
    if (request == "describe") return description;
    ReceivedNode call(*python);
    if (request == "tile") return Tile(call.node);
    return request == "infer_shapes" ? InferShapes(call.node) : InferDataTypes(call.node);
}

}  // namespace

uint64_t TemplateKeys::Encode(const std::vector<uint64_t>& arguments) const
{
    if (python == nullptr) return UINT64_MAX;
    python->Send(Text(R"({"encode": )", IndexOf(*this), R"(, "arguments": )", Json(arguments), "}"));
    return python->Number();
}

int ServeRequests(const std::function<std::string(const std::string&, Channel&)>& answer)
{
    const char* const socket = std::getenv(kSocketVariable);
    if (socket == nullptr) return EXIT_FAILURE;
    python = new Channel(std::stoi(socket));
    WatchForCrashes();
    try {
        while (true) {
            const std::string json = answer(python->Bytes(), *python);
            std::cout.flush();
            std::fflush(stdout);
            python->Send(json);
        }
    } catch (const ChannelClosed&) {
        return EXIT_SUCCESS;
    }
}

int Serve(const std::vector<tiling::Registration>& structs)
{
    return ServeRequests([&](const std::string& request, Channel& /*python*/) { return Answer(request, structs); });
}

}  // namespace glasscore::operators
