"""Every move that the performer knows, in the notation of `keyframes`.

`arm` and `leg` are the right ones; a move is mirrored to use the left. Where a name has several moves,
each person keeps to one.
"""

from gesture_spotting.synthesis.keyframes import Key, Move, arm, arms, key, leg, legs, other_arm, other_leg, trunk

# fmt: off
OPEN = arm(curl=(0, 12), index=(0, 8))
POINTING = arm(curl=(10, 90), index=0)
GRIP = arm(curl=60, index=55)

HAND_UP = arm(OPEN, forward=(25, 45), side=(25, 65), twist=(25, 50), elbow=(105, 115), palm=75)
HAND_HIGH = arm(OPEN, forward=(25, 40), side=(85, 115), twist=(65, 80), palm=15)
BECKON = arm(OPEN, forward=(15, 55), side=(5, 20), twist=(-30, -5), palm=(-85, -60))
BECKON_FAR = arm(OPEN, forward=(60, 80), side=(5, 25), twist=(-25, -5), palm=-75)
POINT = [
    key(0.3, arm(forward=12, side=(25, 40), twist=35, elbow=(25, 70))),
    key(0.35, arm(POINTING, forward=(0, 22), side=(70, 98), twist=(10, 60), elbow=(0, 22), palm=(0, 60))),
]

COMMANDS = {
    "wave": [
        Move([key(0.6, HAND_UP)],
             loop=[key(0.26, arm(HAND_UP, twist=(50, 80), elbow=(85, 105))),
                   key(0.26, arm(HAND_UP, twist=(0, 25), elbow=(112, 125)))]),
        Move([key(0.7, arm(HAND_HIGH, elbow=70))],
             loop=[key(0.36, arm(HAND_HIGH, side=(70, 100), elbow=(25, 50))),
                   key(0.36, arm(HAND_HIGH, side=(95, 130), elbow=(80, 100)))], cycles=(2, 4)),
    ],
    "raise_hand": [
        Move([key(0.35, arm(forward=40, side=25, twist=15, elbow=95, palm=60)),
              key(0.4, arm(OPEN, forward=(95, 135), side=(75, 95), twist=(20, 40), elbow=(5, 45), palm=45),
                  trunk(tilt=(0, 5)))],
             hold=(0.8, 2), leave=[key(0.4, arm(forward=45, side=25, elbow=80))], settle=0.45),
    ],
    "stop": [
        Move([key(0.32, arm(OPEN, forward=22, elbow=85, palm=70, wrist=20)),
              key(0.3, arm(OPEN, forward=(62, 92), side=(0, 15), elbow=(8, 35), palm=85, wrist=(55, 75)))],
             hold=(0.8, 2)),
        Move([key(0.6, arm(OPEN, forward=(42, 62), side=(5, 20), elbow=(60, 78), palm=85, wrist=(40, 55)))],
             hold=(0.8, 2)),
    ],
    "come": [
        Move([key(0.55, arm(BECKON, elbow=(55, 75)))],
             loop=[key(0.3, arm(BECKON, elbow=(112, 135), wrist=-40, curl=35, index=30)),
                   key(0.3, arm(BECKON, elbow=(60, 85), wrist=5))]),
        Move([key(0.6, arm(BECKON_FAR, elbow=25))],
             loop=[key(0.4, arm(BECKON_FAR, forward=(45, 65), elbow=(105, 125), wrist=-30)),
                   key(0.4, arm(BECKON_FAR, elbow=(25, 50)))], cycles=(2, 4)),
    ],
    "point_left": [Move([k.mirror() for k in POINT], hold=(0.8, 2), either_side=False)],
    "point_right": [Move(POINT, hold=(0.8, 2), either_side=False)],
    "point_down": [
        Move([key(0.6, arm(POINTING, forward=forward, side=side, twist=(0, 30), elbow=(0, 14), palm=(0, 70)))],
             hold=(1.4, 2.5))
        for forward, side in (((34, 70), (0, 18)), ((26, 44), (26, 44)), ((0, 18), (34, 54)), ((-32, -12), (30, 50)))
    ],
}


def both_sides(*keys: Key) -> list[Key]:
    return [*keys, *(k.mirror() for k in keys)]


WALKING, RUNNING = trunk(lean=3, speed=(105, 125)), trunk(lean=(6, 12), speed=(220, 270))
STRIDE = [
    key(0.28, trunk(WALKING, twist=-5), leg(forward=25, knee=6), other_leg(forward=-15, knee=14),
        arm(forward=(-8, -22), elbow=12), other_arm(forward=(8, 20), elbow=(22, 38))),
    key(0.28, WALKING, leg(forward=3, knee=9), other_leg(forward=20, knee=60)),
]
BOUND = [
    key(0.18, trunk(RUNNING, twist=-9, hop=(4, 9)), leg(forward=40, knee=35), other_leg(forward=-18, knee=50),
        arm(forward=(-25, -45), elbow=80, curl=70), other_arm(forward=(10, 30), elbow=(90, 110), curl=70)),
    key(0.18, RUNNING, leg(forward=18, knee=38), other_leg(forward=22, knee=(85, 110)),
        arms(forward=-10, elbow=(80, 95), curl=70)),
]
DIP = [legs(forward=(30, 50), knee=(55, 85)), trunk(lean=(15, 30)), arms(forward=(-25, 10), elbow=25)]
CROUCH = key(0.9, legs(forward=95, side=12, knee=130), trunk(lean=40), arms(forward=55, side=15, elbow=20))
LOWERING = key(0.6, legs(forward=112, side=8, knee=115), trunk(lean=5), arms(forward=-25, side=22))
ON_FLOOR = [legs(forward=(95, 130), side=(3, 12), knee=(10, 95)), trunk(lean=(-15, 8)),
            arms(forward=(-25, 30), side=15, elbow=(10, 45))]
ALL_FOURS = key(0.7, legs(forward=15, knee=105), trunk(lean=76, nod=-25), arms(forward=80, elbow=8, palm=80, wrist=70))

FLAILING = arms(forward=(-30, 80), side=(10, 60), elbow=(10, 70))
SPRAWLED = arms(forward=(-10, 30), side=(5, 85), elbow=(5, 90))

MOTIONS = {
    "walk": [Move([key(0.35, trunk(speed=50), leg(forward=18, knee=42))], loop=both_sides(*STRIDE), cycles=(2, 3),
                  settle=0.35)],
    "run": [Move([key(0.3, trunk(lean=12, speed=110), leg(forward=30, knee=75), arms(elbow=70))],
                 loop=both_sides(*BOUND), cycles=(3, 4), settle=0.4)],
    "bend": [
        Move([key(1.0, trunk(lean=(70, 105)), legs(forward=(10, 25), knee=(5, 30)), arms(forward=(55, 90)))],
             hold=(0.1, 0.5), settle=1.0),
        Move([key(1.0, trunk(lean=(85, 112)), legs(forward=(18, 40), knee=(15, 50)), arm(forward=(85, 110)),
                  other_arm(forward=(10, 60), elbow=(15, 60)))],
             hold=(0.1, 0.4), settle=1.0),
    ],
    "jump": [
        Move([key(0.4, *DIP),
              key(0.17, trunk(hop=3), arms(forward=(0, 45), elbow=35)),
              key(0.18, trunk(hop=(16, 32)), legs(forward=8, knee=18), arms(forward=(5, 55), side=18, elbow=45)),
              key(0.18, trunk(hop=1), legs(forward=10, knee=18), arms(forward=(5, 30), side=15, elbow=35)),
              key(0.16, *DIP)], settle=0.4),
    ],
    "sit_on_floor": [Move([CROUCH, LOWERING, key(0.7, *ON_FLOOR)], hold=(1, 2), leave=[LOWERING, CROUCH], settle=0.9,
                          is_posture=True)],
    "lie_down": [
        Move([CROUCH, LOWERING,
              key(0.6, legs(forward=112, knee=50), trunk(lean=-42, nod=20), arms(forward=-45, side=20, elbow=55)),
              key(0.8, legs(forward=(90, 105), knee=(2, 35)), trunk(lean=-89), arms(forward=0, side=(8, 25)))],
             hold=(1, 2), leave=[key(1.0, *ON_FLOOR), LOWERING, CROUCH], settle=0.9, is_posture=True),
    ],
    "get_down": [
        Move([CROUCH, ALL_FOURS,
              key(0.9, legs(forward=(-86, -70), knee=(3, 18)), trunk(lean=(76, 86), nod=-30),
                  arms(forward=(25, 70), side=(25, 40), elbow=(125, 100), palm=80))],
             hold=(1, 2), leave=[ALL_FOURS, CROUCH], settle=0.9, is_posture=True),
    ],
    "touch_knee_and_waist": [
        Move([key(0.9, trunk(lean=(38, 50), tilt=-8), legs(forward=(22, 30), knee=(25, 38)),
                  arm(forward=(30, 42), side=2, elbow=10, palm=70),
                  other_arm(forward=-28, side=(35, 45), twist=-65, elbow=(88, 98), wrist=30))],
             hold=(0.5, 1.2), settle=0.9),
    ],
    "fall": [
        Move([key(0.4, trunk(lean=(-30, 10)), legs(forward=(20, 60), knee=(20, 95)), FLAILING),
              key(0.3, trunk(lean=(-55, -20)), legs(forward=(80, 120), knee=(20, 90)), FLAILING),
              key(0.35, trunk(lean=(-92, -70), tilt=(-20, 20)), legs(forward=(88, 125), knee=(0, 70)), SPRAWLED)],
             hold=(1, 2), leave=[key(1.0, *ON_FLOOR), LOWERING, CROUCH], settle=0.9, is_posture=True),
        Move([key(0.4, trunk(lean=(15, 45)), legs(forward=(-10, 35), knee=(10, 80)), FLAILING),
              key(0.3, trunk(lean=(45, 75)), legs(forward=(-45, 10), knee=(20, 90)), arms(forward=(50, 95))),
              key(0.35, trunk(lean=(75, 92), tilt=(-20, 20)), legs(forward=(-88, -60), knee=(0, 40)),
                  arms(forward=(10, 150), side=(15, 60), elbow=(20, 120)))],
             hold=(1, 2), leave=[ALL_FOURS, CROUCH], settle=0.9, is_posture=True),
        Move([key(0.45, trunk(tilt=(15, 35), lean=(0, 25)), legs(forward=(5, 50), knee=(10, 90)), FLAILING),
              key(0.5, trunk(tilt=(68, 92), twist=(-40, 40)), legs(forward=(0, 40), knee=(5, 70)), leg(side=(70, 88)),
                  other_leg(side=(-88, -70)), arms(forward=(10, 100), elbow=(15, 110)))],
             hold=(1, 2), leave=[key(1.0, *ON_FLOOR), CROUCH], settle=0.9, is_posture=True),
    ],
}

# Gestures that the shipped model does not know, to try teaching with.
CLAPPING = arms(forward=(20, 35), side=12, elbow=(80, 95), palm=0, curl=5, index=5)
EXTRAS = {
    "shrug": [
        Move([key(0.55, trunk(shrug=(3, 6)),
                  arms(forward=(0, 10), side=(12, 25), twist=(40, 65), elbow=(80, 105), palm=-80, curl=8, index=5))],
             hold=(0.5, 1.2)),
    ],
    "cross_arms_overhead": [
        Move([key(0.4, arms(forward=20, side=70, twist=60, elbow=40)),
              key(0.45, arms(forward=35, side=(135, 150), twist=70, elbow=(65, 80)))],
             hold=(0.5, 1.2), leave=[key(0.45, arms(forward=20, side=70, twist=60, elbow=40))], settle=0.45),
    ],
    "clap": [
        Move([key(0.5, arms(CLAPPING, twist=5))],
             loop=[key(0.18, arms(CLAPPING, twist=-52)), key(0.2, arms(CLAPPING, twist=-8))], cycles=(3, 5)),
    ],
}

TO_MOUTH = arm(GRIP, forward=(35, 60), side=(5, 25), twist=(-40, -28), elbow=(128, 140))
TO_HEAD = arm(forward=(70, 95), side=(50, 75), twist=(0, 20), elbow=(120, 130), palm=-20, wrist=-30, curl=45)
CARRYING = arm(GRIP, forward=(0, 20), twist=(-45, -10), elbow=(75, 100))
IN_FRONT = arms(forward=(5, 25), twist=(-42, -28), elbow=(70, 100), palm=(-50, 40), curl=45, index=35)
WIPING = arm(OPEN, forward=(30, 50), elbow=(25, 50), palm=85)
RISING = key(0.6, legs(forward=50, knee=62), trunk(lean=35), arms(forward=25, elbow=30))

# Motion that is no signal. It is never labelled.
EVERYDAY = {
    "drink": [Move([key(0.6, CARRYING), key(0.7, TO_MOUTH, trunk(nod=(-18, 0)))], hold=(0.6, 2.5),
                   leave=[key(0.7, CARRYING)])],
    "eat": [Move([key(0.7, CARRYING, other_arm(forward=10, twist=-35, elbow=85, palm=-70))], cycles=(1, 3),
                 loop=[key(0.8, TO_MOUTH, other_arm(forward=10, twist=-35, elbow=85, palm=-70)), key(0.4, TO_MOUTH),
                       key(0.9, CARRYING, other_arm(forward=10, twist=-35, elbow=85, palm=-70)), key(0.7, CARRYING)])],
    "phone": [Move([key(0.9, arm(GRIP, forward=(35, 65), side=(15, 45), twist=(-15, 0), elbow=(142, 152), palm=-10))],
                   hold=(2, 6), settle=0.8)],
    "text": [Move([key(0.8, IN_FRONT, trunk(nod=25))], hold=(2, 5))],
    "scratch_head": [Move([key(0.8, TO_HEAD)], settle=0.8,
                          loop=[key(0.18, arm(TO_HEAD, elbow=(128, 138), curl=70)), key(0.18, TO_HEAD)])],
    "smooth_hair": [Move([key(0.7, arm(TO_HEAD, side=35, twist=-15)), key(0.7, arm(TO_HEAD, forward=110, elbow=145))],
                         settle=0.8)],
    "touch_face": [Move([key(0.65, arm(TO_MOUTH, palm=-50, curl=(20, 70), index=10))], hold=(0.1, 2))],
    "rub_shoulder": [Move([key(0.8, arm(forward=(30, 55), side=-10, twist=-65, elbow=(105, 120)))], hold=(0.5, 2))],
    "check_watch": [Move([key(0.6, arm(GRIP, forward=(35, 55), side=25, twist=-70, elbow=95), trunk(nod=22))],
                         hold=(0.5, 1.5))],
    "fold_arms": [Move([key(0.9, arm(forward=28, twist=-72, elbow=98), other_arm(forward=22, twist=-70, elbow=88))],
                       hold=(2, 5), settle=0.8)],
    "hands_on_hips": [Move([key(0.7, arms(forward=-25, side=(32, 45), twist=-65, elbow=(80, 95)))], hold=(1.5, 4))],
    "hands_behind": [Move([key(0.8, arms(forward=-30, side=10, twist=-95, elbow=(40, 75)))], hold=(1.5, 4))],
    "pocket": [Move([key(0.6, arm(forward=-22, side=15, twist=-35, elbow=(45, 65)))], hold=(0.5, 3))],
    "reach": [
        Move([key(0.8, arm(forward=(35, 65), side=(-10, 35), elbow=(10, 25), palm=(0, 70), wrist=-10, curl=15),
                  trunk(lean=(5, 22), twist=10))],
             hold=(0.1, 0.4), leave=[key(0.7, CARRYING)]),
    ],
    "carry": [Move([key(0.7, arms(forward=(5, 30), twist=(-15, 5), elbow=(55, 90), palm=(-60, 0), curl=50))],
                   hold=(1, 4))],
    "wipe": [Move([key(0.7, WIPING, trunk(lean=18))],
                  loop=[key(0.35, arm(WIPING, side=25, twist=10), trunk(lean=18)),
                        key(0.35, arm(WIPING, side=-8, twist=-40), trunk(lean=18))])],
    "stretch": [Move([key(0.7, arms(forward=45, side=30, elbow=125)),
                      key(0.9, arms(forward=50, side=(85, 125), twist=55, elbow=(135, 100), curl=80), trunk(lean=-8))],
                     hold=(0.5, 1.5), settle=1.1)],
    "talk": [
        Move([key(0.5, IN_FRONT)], cycles=(1, 3),
             loop=[key(0.4, arm(IN_FRONT, twist=(-10, 25), elbow=(70, 95), palm=-50, curl=10)), key(0.5, IN_FRONT),
                   key(0.35, other_arm(IN_FRONT, twist=(-15, 15), elbow=(60, 100), curl=10)), key(0.7, IN_FRONT)]),
        Move([key(0.5, CARRYING)], cycles=(1, 3),
             loop=[key(0.4, arm(CARRYING, twist=(0, 25), elbow=(65, 85), palm=-40, curl=10)), key(0.7, CARRYING),
                   key(0.25, arm(CARRYING, elbow=(60, 85))), key(0.5, CARRYING)]),
    ],
    "swing_arms": [Move([key(0.4, arms(forward=15))],
                        loop=[key(0.55, arms(forward=(-25, -10))), key(0.55, arms(forward=(15, 35), elbow=30))])],
    "turn": [Move([key(0.5, trunk(turn=(15, 60), twist=15), leg(forward=10, knee=25)),
                   key(0.6, trunk(turn=(35, 170)))], hold=(0.5, 2.5), settle=1.2)],
    "look_round": [Move([key(0.7, trunk(twist=(20, 45), turn=10))], hold=(0.4, 2), settle=0.7)],
    "shift_weight": [Move([key(0.8, leg(side=-5), other_leg(forward=(5, 14), side=12, knee=(12, 28)), trunk(tilt=4))],
                          hold=(1, 4), settle=0.8)],
    "sit_on_chair": [
        Move([RISING, key(0.8, legs(forward=(80, 90), side=(3, 14), knee=(70, 100)), trunk(lean=(-10, 10)),
                          arms(forward=(8, 22), twist=-25, elbow=(40, 60), palm=75))],
             hold=(2, 6), leave=[RISING], settle=0.7),
    ],
}
# fmt: on
