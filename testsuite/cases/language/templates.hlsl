//@ repeats 2
#include "twice.h"

template <typename T, int N = 2> struct Stack {
    T items[N];
    int size;
    static const int CAPACITY = N;

    void push(T item) { items[size++] = item; }
    T pop();
    template <typename U> U top() { return (U)items[size - 1]; }
};

template <typename T, int N> T Stack<T, N>::pop() { return items[--size]; }

template <typename T> struct Bits { static const uint value = 32; };
template <> struct Bits<bool> { static const uint value = 1; };
template <typename T, int N> struct Bits<vector<T, N> > { static const uint value = N * Bits<T>::value; };

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

template <bool Holds, typename T> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using Type = T; };
template <typename T> typename EnableIf<Bits<T>::value == 1, int>::Type kind(T) { return 1; }
template <typename T> typename EnableIf<(Bits<T>::value > 1), int>::Type kind(T) { return 2; }

template <typename T> int pick(T x) { return 1; }
template <typename T, int N> int lanes(vector<T, N> x) { return 10 * N; }
template <> int pick<float>(float x) { return 2; }
int pick(uint x) { return 3; }

template <typename T, int N> T sum(T values[N]) {
    T total = 0;
    for (int index = 0; index < N; ++index) total += values[index];
    return total;
}

template <typename, typename> static const bool IS_SAME = false;
template <typename T> static const bool IS_SAME<T, T> = true;

// A default only has to fit where it is used.
template <typename T> int sized(T value = int2(3, 4)) { return sizeof(T); }

template <int N = 3> int scaled(int x, int y = 1);
int beforeDefinition() { return scaled(2); }
template <int N> int scaled(int x, int y) { return N * x + y; }

// Only the methods that are called have to fit.
template <typename T> struct Lazy { T value; T negated() { return -value; } };
struct Holder { Lazy<Stack<int> > lazy; };

template <typename T> using Pair = Stack<T, 2>;
template <typename T, int N> int capacity(Stack<T, N> stack) { return stack.CAPACITY; }

void test(uint u, int i, float f) {
    Stack<float, 3> stack = (Stack<float, 3>)0;
    stack.push(2.5 * f);
    stack.push(7.5);
    put(stack.top<int>());                          //= i32 7
    put(stack.pop() - stack.pop());                 //= f32 5
    put(capacity(stack) * 10 + capacity((Pair<int>)0));     //= i32 32

    put(uint3(Bits<float>::value, Bits<bool>::value, Bits<bool3>::value));  //= 32 1 3
    put(bool2(IS_SAME<int, int>, IS_SAME<int, uint>));      //= 1 0
    put(Factorial<5>::value);                       //= 120
    put(int2(kind(true), kind(f)));                 //= 1 2
    put(int4(pick(i), pick(f), pick(u), lanes(float3(f, f, f))));    //= 1 2 3 30

    put(int2(sized(stack), sized<int2>()));         //= 16 8

    put(int2(beforeDefinition(), scaled<5>(i)));    //= 7 6

    int values[4] = { i, 2, 3, 4 };
    put(sum(values));                               //= 10
}
