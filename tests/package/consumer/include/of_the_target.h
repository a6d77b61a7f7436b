#pragma once

constexpr int of_the_target = TARGET_MACRO;
