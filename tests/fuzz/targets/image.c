/* PNG and JPEG, and the JUMBF, CBOR and COSE of their Content Credentials. */
#include "target.h"

#include "formats/c2pa/c2pa.h"
#include "formats/c2pa/image.h"

static void verify(GBytes *file, GBytes *sidecar)
{
    g_autoptr(C2paReport) report = c2pa_verify(file, sidecar, NULL, FUZZ_NOW);
    g_assert_cmpint(report->state, !=, C2PA_TRUSTED);
    check_json(c2pa_report_json(report));
}

static void run(const FuzzInput *input)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(input->bytes, input->length);
    g_auto(ImageLayout) layout = image_layout(slice_of_bytes(bytes));
    g_assert_true(layout.damage || layout.start + layout.length <= input->length);

    g_autoptr(GBytes) plain = g_bytes_new_static("plain\n", 6);
    if (layout.format == IMAGE_OTHER)
        verify(plain, bytes);
    else
        verify(bytes, NULL);
}

const FuzzTarget image_target = {"image", run};
