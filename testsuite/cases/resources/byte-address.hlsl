//@ option 16-bit-types
//@ storage 1: f32 1 2 3 4 5 6  u32 7 0  f64 2.5  i16 -1 2 3 4
RWByteAddressBuffer results : register(u0);
ByteAddressBuffer source : register(t1);

struct Mixed { uint16_t small; double large; bool flag; int low : 4; int high : 4; };

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    uint size;
    source.GetDimensions(size);
    results.Store2(0, uint2(size, source.Load(24 + zero)));     //= u32 48 7
    results.Store3(8, source.Load3(4));                         //= f32 2 3 4

    // A matrix lies column by column.
    float2x3 m = source.Load<float2x3>(zero);
    results.Store(20, m[0]);                                    //= f32 1 3 5
    results.Store(32, int2x2(1, 2, 3, 4));                      //= i32 1 3 2 4
    results.Store(48, source.Load<bool2>(24));                  //= u32 1 0
    results.Store(56, source.Load<double>(32) * 2);             //= f64 5
    results.Store<int3>(64, source.Load<int16_t3>(42 + zero));  //= i32 2 3 4
    results.Store<float>(76, 3);                                //= f32 3

    Mixed mixed = { 9, 0.5, true, 3, -2 };
    results.Store(80, mixed);                                   //= u16 9 3*0xcdcd  f64 0.5  u32 1 0xe3
    results.Store<int>(104, results.Load<Mixed>(80).high);      //= i32 -2

    results.Store(108 + zero, uint16_t3(1, 2, 3));              //= u16 1 2 3
    results.Store(114 + zero, uint16_t3(4, 5, 6));              //= u16 4 5 6
    results.Store(120, source.Load<float[2]>(8));               //= f32 3 4
}
