#include "timeline/band_painter.h"

#include "present/layer_text.h"
#include "style/text.h"
#include "style/theme.h"

#include <QPainter>

namespace npuscope {

namespace {

/// The names of a band, longest first.
QStringList namesOfBand(const BandsInBox& shown, Row band)
{
    const Layer* layer = shown.layerOf(band);
    const QString part = qt(titleOf(shown.bands()[band].part));
    if (!layer)
        return {part};
    const Pass& pass = layersOf(*shown.view.figures).passes[layer->pass];
    if (shown.kind == BandKind::Phases)
        return {qt(Message("layers.stack", titleOf(pass.phase), pass.depth)), qt(titleOf(pass.phase))};
    return {qt(Message("inferred.phased", Message("inferred.layer", layer->number),
                       titleOf(shown.bands()[band].part))),
            part};
}

QColor colourOfBand(const BandsInBox& shown, Row band)
{
    const Layer* layer = shown.layerOf(band);
    if (shown.kind == BandKind::Parts)
        return theme().of(colourOf(shown.bands()[band].part));
    if (!layer)
        return mixed(theme().card, theme().of(colourOf(shown.bands()[band].part)), 0.4);
    const bool isForward = layersOf(*shown.view.figures).passes[layer->pass].phase == Phase::Forward;
    return mixed(theme().card, theme().of(isForward ? Colour::Matmul : Colour::Attention), 0.35);
}

} // namespace

void BandsInBox::paint(QPainter& painter, const std::function<bool(const Layer&)>& isDimmed) const
{
    constexpr int narrowestLabelled = 34;
    if (box.width() <= 0 || visible.length() <= 0)
        return;
    std::vector<LaneMark> marks;
    bands().lane().draw(0, visible, box.width(), marks);
    painter.setFont(uiFont(11));
    for (const LaneMark& mark : marks) {
        const Layer* layer = layerOf(mark.row);
        QColor colour = colourOfBand(*this, mark.row);
        if (isDimmed && layer && isDimmed(*layer))
            colour = mixed(theme().card, colour, 0.3);
        const int gap = kind == BandKind::Phases && mark.right - mark.left > 3 ? 1 : 0;
        const QRect own(box.left() + mark.left, box.top(), mark.right - mark.left - gap, box.height());
        painter.fillRect(own, colour);
        if (own.width() < narrowestLabelled)
            continue;
        painter.setPen(inkOn(colour));
        painter.drawText(own.adjusted(4, 0, 0, 0), Qt::AlignVCenter,
                         firstThatFits(painter.fontMetrics(), namesOfBand(*this, mark.row), own.width() - 7));
    }
}

std::optional<Row> BandsInBox::bandAt(double x) const
{
    if (x < box.left() || x > box.right())
        return std::nullopt;
    const double timeOfPixel = static_cast<double>(visible.length()) / std::max(1, box.width());
    return bands().lane().at(0, visible.start + std::llround((x - box.left()) * timeOfPixel),
                             std::llround(3 * timeOfPixel));
}

const Layer* BandsInBox::layerOf(Row band) const
{
    const std::uint32_t layer = bands()[band].layer;
    return layer == LayerMap::noLayer ? nullptr : &layersOf(*view.figures).layers[layer];
}

TimeRange BandsInBox::wholeRangeOf(Row band) const
{
    if (kind == BandKind::Phases)
        return bands().lane().range(band);
    return view.ops().range(layerOf(band)->first).hull(view.ops().range(layerOf(band)->end - 1));
}

QString BandsInBox::tipOf(Row band) const
{
    QStringList lines{qt(Message("layers.band-time", asDuration(bands()[band].opTime)))};
    if (kind == BandKind::Parts)
        lines += qt(Message("layers.band-layer", asDuration(layerOf(band)->times.computing())));
    return toolTipText(namesOfBand(*this, band).front(), lines << qt(Message("layers.inferred")));
}

} // namespace npuscope
