//@ compile ray-pipeline.hlsli
//@ option language hlsl
//@ option entry intersect
//@ snapshot ir
