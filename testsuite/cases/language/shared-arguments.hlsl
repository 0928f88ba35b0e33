// Copying these arguments back would undo what the other invocations wrote.
struct Row { uint cells[32]; bool is_done; };

RWStructuredBuffer<Row> rows : register(u0);
groupshared uint sums[32];
groupshared uint total;

void fold(inout uint values[32], uint i, uint distance) {
    if (i < distance) values[i] += values[i + distance];
    GroupMemoryBarrierWithGroupSync();
}

void reduce(inout uint values[32], uint i, out uint sum) {
    values[i] = i;
    GroupMemoryBarrierWithGroupSync();
    for (uint distance = 16; distance > 0; distance /= 2) fold(values, i, distance);
    if (i == 3) sum = values[0];
    GroupMemoryBarrierWithGroupSync();
}

void finish(out bool is_done, uint i) { if (i == 5) is_done = true; }
void fill(out Row row, uint i, uint value) { row.cells[i] = value; finish(row.is_done, i); }

[numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex) {
    reduce(sums, i, total);
    fill(rows[0], i, total + i);    //= u32 32*{496 + i} 1
}
