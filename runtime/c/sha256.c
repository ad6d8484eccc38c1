// SHA-256, as FIPS 180-4 has it.
#include "private.h"

static const uint32_t ROUNDS[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

static const uint32_t START[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

static uint32_t turned(uint32_t word, int by) { return word >> by | word << (32 - by); }

static void compress(uint32_t state[8], const char *block) {
    uint32_t words[64], v[8];
    memcpy(words, block, 64);
    for (int at = 0; at < 16; at++) words[at] = __builtin_bswap32(words[at]);
    for (int at = 16; at < 64; at++) {
        uint32_t far = words[at - 15], near = words[at - 2];
        words[at] = words[at - 16] + (turned(far, 7) ^ turned(far, 18) ^ far >> 3) + words[at - 7] +
                    (turned(near, 17) ^ turned(near, 19) ^ near >> 10);
    }
    memcpy(v, state, sizeof v);
    for (int at = 0; at < 64; at++) {
        uint32_t first = v[7] + (turned(v[4], 6) ^ turned(v[4], 11) ^ turned(v[4], 25)) +
                         ((v[4] & v[5]) ^ (~v[4] & v[6])) + ROUNDS[at] + words[at];
        uint32_t second = (turned(v[0], 2) ^ turned(v[0], 13) ^ turned(v[0], 22)) +
                          ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
        v[7] = v[6], v[6] = v[5], v[5] = v[4], v[4] = v[3] + first;
        v[3] = v[2], v[2] = v[1], v[1] = v[0], v[0] = first + second;
    }
    for (int at = 0; at < 8; at++) state[at] += v[at];
}

mochi_list *mochi_sha256(mochi_list *bytes) {
    BUFFER(message);
    mochi_buffer_add_list(&message, bytes);
    uint64_t bits = __builtin_bswap64((uint64_t)message.size * 8);
    mochi_buffer_add(&message, "\x80", 1);
    while (message.size % 64 != 56) mochi_buffer_add(&message, "", 1);
    mochi_buffer_add(&message, (const char *)&bits, sizeof bits);
    uint32_t state[8];
    memcpy(state, START, sizeof state);
    for (size_t at = 0; at < message.size; at += 64) compress(state, message.bytes + at);
    for (int at = 0; at < 8; at++) state[at] = __builtin_bswap32(state[at]);
    return mochi_list_of_bytes(state, sizeof state);
}
