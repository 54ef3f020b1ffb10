#include "bench/report/picture/style.h"

#include "base/gemm_type.h"
#include "base/numeric.h"

typedef struct {
    const char *page, *paper, *ink, *muted, *rule, *ahead, *behind, *alarm;
    const char *types[10]; /* further types take them again */
} palette;

/* clang-format off */
static const palette light = {
    "#f6f8fa", "#ffffff", "#1f2328", "#59636e", "#dfe4e9", "#1f6fd0", "#d1600f", "#c5202e",
    {"#1f6fd0", "#12a09a", "#b58a00", "#d1600f", "#8250df", "#d6409f", "#6e7781", "#3f9b2f",
     "#8a5a2b", "#24408e"}};
static const palette dark = {
    "#010409", "#0d1117", "#e6edf3", "#9aa4af", "#2a313b", "#58a6ff", "#f5994d", "#ff7b72",
    {"#58a6ff", "#39c9c1", "#e3c341", "#f5994d", "#b48cff", "#f778ba", "#9aa4af", "#6fcf5b",
     "#c89b6d", "#b6d7ff"}};
/* clang-format on */

#define FONT "system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif"

/* Colours are spelled out twice, since many SVG viewers lack CSS variables. */
static void put_style(FILE *out, const char *layout, void (*put_colours)(FILE *, const palette *))
{
    fprintf(out, "<style>\n%s", layout);
    put_colours(out, &light);
    fputs("@media (prefers-color-scheme:dark){\n", out);
    put_colours(out, &dark);
    fputs("}\n</style>\n", out);
}

static void put_paint(FILE *out, const char *name, const char *colour)
{
    fprintf(out, "svg .%s{fill:%s;stroke:%s}\n", name, colour, colour);
}

static void put_chart_colours(FILE *out, const palette *p)
{
    fprintf(out, "svg .paper{fill:%s}svg text{fill:%s}svg text.muted{fill:%s}\n", p->paper, p->ink,
            p->muted);
    put_paint(out, "rule", p->rule);
    put_paint(out, "ink", p->ink);
    put_paint(out, "plain", p->muted);
    put_paint(out, "ahead", p->ahead);
    put_paint(out, "behind", p->behind);
    for (int i = 0; i < GEMM_TYPE_COUNT; i++)
        put_paint(out, gemm_types[i].name, p->types[i % COUNT_OF(p->types)]);
}

void put_chart_style(FILE *out)
{
    put_style(
        out,
        "svg text{font-family:" FONT ";font-size:13px;font-variant-numeric:tabular-nums}\n"
        "svg .heading{font-size:17px;font-weight:600}svg .strong{font-weight:600}\n"
        "svg .small{font-size:12px}svg .middle{text-anchor:middle}svg .end{text-anchor:end}\n"
        "svg .dot{fill-opacity:.7;stroke-width:.8}svg .ring{fill-opacity:0;stroke-opacity:.8}\n"
        "svg .faint{fill-opacity:.25;stroke-opacity:0}svg .band{fill-opacity:.17;"
        "stroke-opacity:0}\n"
        "svg .mean{stroke-width:2}svg .roof{fill-opacity:0;stroke-dasharray:5 4}\n"
        "svg .dot:hover,svg .ring:hover,svg .faint:hover{stroke-width:4;stroke-opacity:1}\n",
        put_chart_colours);
}

static void put_page_colours(FILE *out, const palette *p)
{
    fprintf(out, "body{background:%s;color:%s}p,th,dt,small{color:%s}.alarm{color:%s}\n", p->page,
            p->ink, p->muted, p->alarm);
    fprintf(out, "section,.tiles>div{background:%s}section,.tiles>div,td,th{border-color:%s}\n",
            p->paper, p->rule);
}

void put_page_style(FILE *out)
{
    put_style(out,
              ":root{color-scheme:light dark}\n"
              "body{font:15px/1.5 " FONT ";max-width:920px;margin:0 auto;padding:32px 16px}\n"
              "h1{font-size:26px;margin:0}h2,summary{font-size:17px;font-weight:600;margin:0}\n"
              "h3{font-size:14px;margin:20px 0 4px}\n"
              "p{margin:4px 0 12px}p,dd{overflow-wrap:anywhere}summary{cursor:pointer}\n"
              "section,.tiles>div{border:1px solid;border-radius:10px;padding:18px 20px}\n"
              "section{margin:16px 0;overflow-x:auto}section.chart{padding:0}\n"
              "svg{display:block;width:100%;min-width:640px;height:auto}\n"
              ".tiles{display:flex;flex-wrap:wrap;gap:16px;margin-top:20px}\n"
              ".tiles>div{flex:1 1 150px}.tiles b{font-size:26px}.tiles>div>*{display:block}\n"
              "table{border-collapse:collapse;width:100%;font-size:13px;"
              "font-variant-numeric:tabular-nums}\n"
              "td,th{border-bottom:1px solid;padding:4px 8px;text-align:left;white-space:nowrap}\n"
              "th{font-weight:500}.n{text-align:right}.all{font-weight:600}"
              "td.lines{white-space:pre-line}.n+:not(.n){padding-left:24px}\n"
              "dl{display:grid;grid-template-columns:auto 1fr;gap:6px 24px;margin:12px 0 0}\n"
              "dd{margin:0}\n",
              put_page_colours);
}
