function square(x) { return x * x; }
function damp(x) { return x >> 1; }
noInline(damp);

function energy(speeds) {
    let sum = 0;
    for (let i = 0; i < speeds.length; i++)
        sum += damp(square(speeds[i]));
    return sum;
}
noInline(energy);

const speeds = new Int32Array([3, 1, 4]);
for (let round = 0; round < 300000; round++)
    energy(speeds);
