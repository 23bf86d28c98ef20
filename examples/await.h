#pragma once

#include "kernel_operator.h"

// The second pipe of the event goes no further until the first has caught up.
template <AscendC::HardEvent event>
__aicore__ inline void Await()
{
    const AscendC::TEventID id = GetTPipePtr()->FetchEventID(event);
    AscendC::SetFlag<event>(id);
    AscendC::WaitFlag<event>(id);
}
