// Makes one pipe wait for what another has been given so far.
template <HardEvent event>
__aicore__ inline void Await()
{
    const event_t id = static_cast<event_t>(GetTPipePtr()->FetchEventID(event));
    SetFlag<event>(id);
    WaitFlag<event>(id);
}
