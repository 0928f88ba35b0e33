//@ compile ray-pipeline.hlsli
//@ option language hlsl
//@ option entry filter
//@ snapshot ir
