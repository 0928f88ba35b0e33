//@ option stage frag
//@ option preserve-interface
//@ option ieee-strict
//@ snapshot spvasm
[earlydepthstencil]
[WaveOpsIncludeHelperLanes]
void main(
    [[vk::location(5)]] float4 color : COLOR,
    [[vk::location(2)]] float unread : UNREAD,
    [[vk::location(0), vk::index(0)]] out float4 source : SV_Target0,
    [[vk::location(0), vk::index(1)]] out float4 factor : SV_Target1)
{
    source = color * color + color;
    factor = color;
}
