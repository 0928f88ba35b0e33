//@ compile ray-pipeline.hlsli
//@ option language hlsl
//@ option entry bounce
//@ snapshot ir
