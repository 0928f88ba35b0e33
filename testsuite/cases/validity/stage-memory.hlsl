groupshared float total;
struct Record { float scale; };
[[vk::shader_record_ext]] ConstantBuffer<Record> record;

float4 main() : SV_Target {
    float sum = total;                              //~ error wrong-stage
    return sum * record.scale;                      //~ error wrong-stage
}
