kernel void run(global const float4 *restrict bodies, global float4 *restrict accelerations, int n)
{
    int i = get_global_id(0);
    float4 p = bodies[i];
    float ax = 0, ay = 0, az = 0;
    for (int j = 0; j < n; j++) {
        float4 q = bodies[j];
        float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
        float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01F);
        float pull = q.w * inverse * inverse * inverse;
        ax += dx * pull, ay += dy * pull, az += dz * pull;
    }
    accelerations[i] = (float4)(ax, ay, az, 0);
}
