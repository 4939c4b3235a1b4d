kernel void run(global int *out, int n)
{
}
