// Append and consume buffers take their counters' bindings at once, and the others after all else.
//@ snapshot bindings
//@ storage 1: u32 0 0 0
//@ storage 2: i32 1
//@ expect 1: u32 0 30 21
//@ expect 2: i32 3
//@ storage 3: u32 10 20 30 40
//@ storage 4: i32 3
//@ expect 4: i32 1
//@ storage 7: i32 100
//@ storage 8: i32 50
//@ expect 8: i32 49
RWStructuredBuffer<uint> results;
AppendStructuredBuffer<uint> sink;
ConsumeStructuredBuffer<uint> stack;
RWStructuredBuffer<uint> second;
RWStructuredBuffer<uint> first;

struct Holder { RWStructuredBuffer<uint> buffer; };

uint down(Holder holder) { return holder.buffer.DecrementCounter(); }
void push(AppendStructuredBuffer<uint> to, uint value) { to.Append(value); }

[numthreads(1, 1, 1)]
void main() {
    results[0] = first.IncrementCounter();  //= u32 100
    results[1] = first.IncrementCounter();  //= 101
    Holder holder = { second };
    results[2] = down(holder);              //= 49
    sink.Append(stack.Consume());
    push(sink, stack.Consume() + 1);
    uint count, stride;
    stack.GetDimensions(count, stride);
    results[3] = count * 100 + stride;      //= 404
}
