//! A warm step allocates nothing.

use allocation_counter::measure;

use crate::skirmish::Skirmish;

#[test]
fn a_warm_crowd_plans_steps_answers_and_keeps_frames_without_allocating() {
    let mut game = Skirmish::new(3, 300);
    game.crowd.set_planning_budget(20_000);
    let (ids, mut near, mut frame) = (game.ids(), Vec::with_capacity(300), game.crowd.clone());
    let mut march = || {
        for tick in 0..300 {
            if tick % 150 == 0 {
                game.crowd
                    .send(&ids, [[10.0, 80.0][tick / 150], 0.0, 30.0])
                    .unwrap();
            }
            game.step();
            game.crowd.near([31.0, 0.0, 30.0], 20.0, &mut near);
            frame.clone_from(&game.crowd);
            assert_eq!(frame.state_hash(), game.crowd.state_hash());
        }
        game.crowd.plans()
    };
    let [_, _, warm] = [(); 3].map(|()| march());
    assert_eq!(measure(|| assert!(march() > warm + 20)).count_total, 0);
}
