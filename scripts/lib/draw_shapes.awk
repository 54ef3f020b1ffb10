# For scripts/fit: turns each row of its plan into shapes, each after a key that interleaves them.

function draw() {
    state = (state * 48271 + 1) % 2147483647
    return state / 2147483647
}

# Log-uniform from 2^low to 2^high.
function size(low, high, multiple) {
    return (int((2 ^ (low + (high - low) * draw()) - 1) / multiple) + 1) * multiple
}

function draw_sizes(low, high, multiple) {
    m = size(low, high, multiple)
    n = size(low, high, multiple)
    k = size(low, high, multiple)
}

function any_trans() {
    return substr("NNTTN", 1 + int(4 * draw()), 2)
}

# A linear layer's product, its input's gradient or its weights'.
function draw_layer(    pass, tokens) {
    pass = draw()
    m = size(9, 14.5, 128)
    k = size(9, 14, 128)
    n = pass < 0.7 ? size(2, 12.5, draw() < 0.5 ? 1 : 16) : size(8, 13, 64)
    trans = pass < 0.7 ? "TN" : pass < 0.85 ? "NN" : "NT"
    if (trans == "NT") {
        tokens = n; n = k; k = tokens
    }
}

# A large model's layer, mostly while it generates.
function draw_tokens() {
    m = size(10.5, 14.9, 256)
    k = size(10.5, 14.3, 256)
    n = size(0, draw() < 0.6 ? 6.5 : 11, 1) - 1
    n += n == 0
    trans = "TN"
}

# Half are of tiny products, and half of up to 512.
function draw_batch(is_tiny,    bits, multiple) {
    bits = is_tiny ? 5 : 9
    multiple = draw() < 0.5 ? 1 : 8
    m = size(1, bits, multiple)
    n = size(1, bits, multiple)
    k = size(1, bits, multiple)
    batch = size(1, is_tiny ? 17 : 10, 1)
}

# Storing C is much of the work.
function draw_shallow() {
    draw_sizes(10, 13.5, 64)
    k = size(6, 11, 64)
}

function draw_shape(kind, i) {
    trans = any_trans()
    batch = 1
    if (kind == "layers")
        draw_layer()
    else if (kind == "tokens")
        draw_tokens()
    else if (kind == "batches")
        draw_batch(i % 2)
    else if (kind == "large")
        draw_sizes(10, 12.5, 8)
    else if (kind == "shallow")
        draw_shallow()
    else
        draw_sizes(2, 15, kind)
}

NF {
    count = int(($3 * percent + 99) / 100)
    for (i = 0; i < count; i++) {
        # Larger ones take long to time, and add little.
        do
            draw_shape($4, i)
        while (m * n * k * batch > 2 ^ 36 || (m * n + (m + n) * k) * batch > 2 ^ 28)
        printf "%d %s,%s,%d,%s,%s,%d,%d,%d,%d\n", 1e6 * i / count, $1, $2, $5, $6 ? $6 : "none",
            trans, m, n, k, batch
    }
}
