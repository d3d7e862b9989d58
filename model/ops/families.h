#pragma once

#include "store/capture.h"

namespace npuscope {

/// A kind of work that both vendors have, whatever they name their kernels.
enum class Family : std::uint8_t {
    Conv,
    MatMul,
    Attention,
    Norm,
    Reduce,
    Elementwise,
    DataMovement,
    Communication,
    Other
};
inline constexpr std::array allFamilies{Family::Conv,         Family::MatMul,        Family::Attention,
                                        Family::Norm,         Family::Reduce,        Family::Elementwise,
                                        Family::DataMovement, Family::Communication, Family::Other};

/// The spelling in JSON; the catalogue words it under `cause.<key>`.
std::string_view keyOf(Family family);

/// Whether the family's ops are meant for the matrix unit.
constexpr bool isMatrixFamily(Family family)
{
    return family <= Family::Attention;
}

/// A collective's family is `Communication`. Any other type takes the first pattern of
/// `resources/knowledge/families.json` that is found in its lower-case form.
Family familyOfType(std::string_view type);

} // namespace npuscope
