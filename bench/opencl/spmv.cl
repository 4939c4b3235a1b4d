kernel void run(global const int *restrict rows, global const int *restrict columns,
                global const float *restrict values, global const float *restrict x, global float *restrict y, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float sum = 0;
    for (int k = rows[i]; k < rows[i + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[i] = sum;
}
