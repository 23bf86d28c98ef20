// The part of a product that a cube core is working on, and the stretch of K that is in L1.
struct Block {
    int64_t batch, row, rows, column, columns, k, depth;
};
