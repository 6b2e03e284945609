#include "print_bytes.h"

#include <stdio.h>

void print_bytes(const char *name, const void *bytes, size_t size)
{
    printf("#include <stddef.h>\n_Alignas(max_align_t) const char %s[] = \"", name);
    for (size_t i = 0; i < size; i++)
        printf("\\%o%s", ((const unsigned char *)bytes)[i], i % 64 == 63 ? "\"\n\"" : "");
    printf("\";\n");
}
